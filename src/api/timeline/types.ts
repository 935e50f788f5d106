import { Field, ID, ObjectType } from 'type-graphql';
import { timeOf } from '../../log/events.js';
import { padded } from '../../paging/cursors.js';
import { isRepost, type Entry } from '../../timeline/rule.js';
import { connectionOf, edgeOf } from '../connections.js';
import type { Context } from '../context.js';
import { DirectField } from '../direct.js';
import { toId } from '../ids.js';
import { PostType } from '../posts/types.js';
import { DateTime } from '../scalars.js';
import { UserType } from '../users/types.js';

/** Resolvers pass an Entry. */
@ObjectType({ description: 'A post, or a repost of one.' })
export class TimelineItem {
  @DirectField(() => ID, (entry: Entry) => toId('item', entry.id)) id!: string;

  @DirectField(() => String, (entry: Entry) => padded(entry.id), {
    description: 'Compared as plain strings, a greater key is a newer item.',
  })
  sortKey!: string;

  @DirectField(() => PostType, (entry: Entry) => entry.subject.post) post!: unknown;
  @DirectField(() => UserType, reposterOf, { nullable: true }) repostedBy!: unknown;
  @DirectField(() => DateTime, creationOf) createdAt!: unknown;
}

function reposterOf(entry: Entry, context: Context) {
  return isRepost(entry) ? context.services.users.get(entry.actorId) : null;
}

function creationOf(entry: Entry) {
  return isRepost(entry) ? timeOf(entry.id) : entry.subject.post.createdAt;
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
