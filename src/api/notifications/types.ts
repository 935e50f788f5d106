import { Ctx, Field, FieldResolver, ID, Int, ObjectType, Resolver, Root } from 'type-graphql';
import { NOTIFICATION_KINDS } from '../../notifications/kinds.js';
import { MAX_UNREAD_COUNT, type Notification } from '../../notifications/reads.js';
import { andThen } from '../../runtime/maybe-async.js';
import { connectionOf, edgeOf } from '../connections.js';
import type { Context } from '../context.js';
import { enumOf } from '../enums.js';
import { FeedType } from '../feeds/types.js';
import { toId } from '../ids.js';
import { visiblePost } from '../posts/queries.js';
import { PostType } from '../posts/types.js';
import { DateTime, Json } from '../scalars.js';
import { UserType } from '../users/types.js';

export const NotificationKindEnum = enumOf('NotificationKind', NOTIFICATION_KINDS, {
  REPLY: "A reply or a comment to the viewer, or any comment on the viewer's post.",
  REACTION: 'Any reaction but `like`.',
  THREAD: 'Comments on a post that the viewer commented on before.',
  GROUP_REQUEST: 'Requests to join a group that the viewer moderates.',
  GROUP_ADMITTED: "The viewer's request to join a group was approved.",
  CUSTOM: 'From notify. Its actors can be empty.',
});

/** Resolvers pass the viewer's own Notification. */
@ObjectType('Notification', {
  description:
    "Everyone who did the same thing, such as a post's likers or a day's new followers, or else one reply, quote or mention.",
})
class NotificationType {
  @Field(() => NotificationKindEnum) kind!: Notification['kind'];
  @Field(() => String, { nullable: true, description: 'For REACTION.' }) reaction!: string | null;
  @Field(() => String, { nullable: true, description: "The host's type, for CUSTOM." }) type!: string | null;

  @Field(() => Json, { nullable: true, description: 'For CUSTOM, what the host gave with the latest actor.' })
  data!: unknown;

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
    description:
      "The viewer's post for LIKE, REACTION and REPOST. Otherwise the reply, the quote, the post with the mention, a THREAD's latest comment, or the post that the host gave.",
  })
  post(@Root() { postId }: Notification, @Ctx() context: Context) {
    return postId === null ? null : visiblePost(context, postId);
  }

  @FieldResolver(() => FeedType, {
    nullable: true,
    description: 'The group, for the kinds that begin with GROUP_.',
  })
  feed(@Root() { groupId }: Notification, @Ctx() context: Context) {
    return groupId === null ? null : context.services.feeds.get(groupId);
  }

  @FieldResolver(() => [UserType], {
    description:
      'The latest three, newest first. Empty if an admin invited or admitted the viewer, or if the host named none.',
  })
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

@ObjectType()
export class NotificationConnection extends connectionOf(NotificationEdge) {
  @Field(() => Int, UNREAD_COUNT) unreadCount!: number;
}
