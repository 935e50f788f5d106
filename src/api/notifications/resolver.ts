import type { GraphQLResolveInfo } from 'graphql';
import { Arg, Args, Ctx, Field, Info, Int, Mutation, ObjectType, Query, Resolver } from 'type-graphql';
import { PageArgs } from '../connections.js';
import type { Context } from '../context.js';
import { isSelected } from '../selected.js';
import { NotificationConnection, UNREAD_COUNT } from './types.js';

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
  async notifications(
    @Args(() => PageArgs) page: PageArgs,
    @Ctx() context: Context,
    @Info() info: GraphQLResolveInfo,
  ) {
    const me = await context.requireUser();
    return context.services.notifications.reads.page(me.id, page, isSelected('unreadCount', info));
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
    return { unreadCount: await context.services.notifications.reads.unreadCount(me.id) };
  }
}
