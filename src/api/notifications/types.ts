import {
  Ctx,
  Field,
  FieldResolver,
  ID,
  Int,
  ObjectType,
  registerEnumType,
  Resolver,
  Root,
} from 'type-graphql';
import { MAX_UNREAD_COUNT, NOTIFICATION_KINDS, type Notification } from '../../notifications/reads.js';
import { andThen } from '../../runtime/maybe-async.js';
import { connectionOf, edgeOf } from '../connections.js';
import type { Context } from '../context.js';
import { toId } from '../ids.js';
import { visiblePost } from '../posts/queries.js';
import { PostType } from '../posts/types.js';
import { DateTime } from '../scalars.js';
import { UserType } from '../users/types.js';

const NotificationKind = Object.fromEntries(NOTIFICATION_KINDS.map((kind) => [kind, kind]));
registerEnumType(NotificationKind, { name: 'NotificationKind' });

/** Resolvers pass the viewer's own Notification. */
@ObjectType('Notification', {
  description:
    "The likes or the reposts of one post, a day's new followers, the waiting follow requests, one reply or one mention.",
})
class NotificationType {
  @Field(() => NotificationKind) kind!: Notification['kind'];
  @Field(() => Int) actorCount!: number;
  @Field(() => Boolean, { description: 'A new actor makes it unread again.' }) isRead!: boolean;
}

@Resolver(() => NotificationType)
export class NotificationFields {
  @FieldResolver(() => ID)
  id(@Root() { id }: Notification) {
    return toId('notification', id);
  }

  @FieldResolver(() => PostType, {
    nullable: true,
    description: 'The post that was liked or reposted, the reply, or the post that mentions the viewer.',
  })
  post(@Root() { postId }: Notification, @Ctx() context: Context) {
    return postId === null ? null : visiblePost(context, postId);
  }

  @FieldResolver(() => [UserType], { description: 'The latest three, newest first.' })
  actors(@Root() { actorIds }: Notification, @Ctx() context: Context) {
    return andThen(context.services.users.getMany(actorIds), (users) => users.filter(Boolean));
  }

  @FieldResolver(() => DateTime, { description: 'When the latest actor joined. The list is in this order.' })
  updatedAt(@Root() { position }: Notification) {
    return new Date(position / 1000);
  }
}

@ObjectType({ simpleResolvers: true })
export class NotificationEdge extends edgeOf(() => NotificationType) {}

export const UNREAD_COUNT = { description: `Unread notifications in all. It stops at ${MAX_UNREAD_COUNT}.` };

export function unreadCount(context: Context) {
  return andThen(context.user(), (me) => (me ? context.services.notifications.reads.unreadCount(me.id) : 0));
}

@ObjectType()
export class NotificationConnection extends connectionOf(NotificationEdge) {
  @Field(() => Int, UNREAD_COUNT)
  unreadCount(@Ctx() context: Context) {
    return unreadCount(context);
  }
}
