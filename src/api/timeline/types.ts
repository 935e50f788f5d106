import { Ctx, Field, FieldResolver, ID, ObjectType, Resolver, Root } from 'type-graphql';
import { timeOf } from '../../log/events.js';
import { padded } from '../../paging/cursors.js';
import { isRepost, type Entry } from '../../timeline/rule.js';
import { connectionOf, edgeOf } from '../connections.js';
import type { Context } from '../context.js';
import { toId } from '../ids.js';
import { PostType } from '../posts/types.js';
import { DateTime } from '../scalars.js';
import { UserType } from '../users/types.js';

/** Resolvers pass an Entry. */
@ObjectType({ description: 'A post, or a repost of one.' })
export class TimelineItem {}

@Resolver(() => TimelineItem)
export class TimelineItemFields {
  @FieldResolver(() => ID)
  id(@Root() entry: Entry) {
    return toId('item', entry.id);
  }

  @FieldResolver(() => String, { description: 'Compared as plain strings, a greater key is a newer item.' })
  sortKey(@Root() entry: Entry) {
    return padded(entry.id);
  }

  @FieldResolver(() => PostType)
  post(@Root() entry: Entry) {
    return entry.subject.post;
  }

  @FieldResolver(() => UserType, { nullable: true })
  repostedBy(@Root() entry: Entry, @Ctx() context: Context) {
    return isRepost(entry) ? context.services.users.get(entry.actorId) : null;
  }

  @FieldResolver(() => DateTime)
  createdAt(@Root() entry: Entry) {
    return isRepost(entry) ? timeOf(entry.id) : entry.subject.post.createdAt;
  }
}

@ObjectType({ simpleResolvers: true })
export class TimelineEdge extends edgeOf(() => TimelineItem) {}

@ObjectType({ simpleResolvers: true })
export class ActivityConnection extends connectionOf(TimelineEdge) {}

@ObjectType({ simpleResolvers: true })
export class TimelineConnection extends connectionOf(TimelineEdge) {
  @Field(() => String, {
    description:
      "For timelineEvents: when this page was read or, if it was reached with `after`, its chain's first page.",
  })
  liveCursor!: string;
}
