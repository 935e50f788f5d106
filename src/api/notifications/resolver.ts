import { Arg, Args, Ctx, Field, Int, Mutation, ObjectType, Query, Resolver } from 'type-graphql';
import { PageArgs } from '../connections.js';
import type { Context } from '../context.js';
import { NotificationConnection, UNREAD_COUNT, unreadCount } from './types.js';

@ObjectType()
class MarkNotificationsReadPayload {
  @Field(() => Int, UNREAD_COUNT) unreadCount!: number;
}

@Resolver()
export class NotificationResolver {
  @Query(() => NotificationConnection, {
    nullable: true,
    description: "The viewer's notifications, newest first. New ones may take about a second to appear.",
  })
  async notifications(@Args(() => PageArgs) page: PageArgs, @Ctx() context: Context) {
    return context.services.notifications.reads.page((await context.requireUser()).id, page);
  }

  @Mutation(() => MarkNotificationsReadPayload, {
    description: "Takes a notification edge's cursor, and marks that one and all older ones.",
  })
  async markNotificationsRead(
    @Arg('cursor', () => String) cursor: string,
    @Ctx() context: Context,
  ): Promise<MarkNotificationsReadPayload> {
    const me = await context.requireUser();
    await context.commit(context.services.notifications.markRead(me.id, cursor));
    return { unreadCount: await unreadCount(context) };
  }
}
