/** What an event says. The numbers are stored, and the migrations' functions use them. */
export const Kind = {
  /** `actorId` made the post whose id is the event's. `relatedId` is its parent, if it is a reply. */
  posted: 1,
  /** `actorId` reposted `postId`. The repost's id is the event's. */
  reposted: 2,
  /** `actorId` undid repost `relatedId` of `postId`. */
  unreposted: 3,
  /** `postId`, by `actorId`, was edited. */
  edited: 4,
  /** `postId`, by `actorId`, was deleted. `relatedId` is its parent, if it is a reply. */
  deleted: 5,
  /** `actorId` went private or public. */
  privacyChanged: 6,
  /** The account of `actorId` was deleted. */
  erased: 7,
  /** Old entries of `userIds` came or went in bulk, by an import or an erasure. */
  historyChanged: 8,
  /** The follows, blocks or mutes of `viewerIds` changed, and the follow counts of `userIds`. */
  relationsChanged: 9,
  /** The profile of `actorId` was made or changed. */
  profileChanged: 10,
  /** The recommendation weight of `postId`, by `actorId`, changed. */
  postReweighted: 11,
  /** `actorId` was barred from recommendations, or let back in. */
  recommendableChanged: 12,
} as const;

export type Kind = (typeof Kind)[keyof typeof Kind];

/** An id that a kind does not use is 0. */
export interface FeedEvent {
  id: number;
  kind: Kind;
  actorId: number;
  postId: number;
  relatedId: number;
  /** Null for an entry that is pushed. For a pulled one, its actor's previous pulled entry, or 0. */
  prevPulledId: number | null;
  viewerIds: readonly number[];
  userIds: readonly number[];
}

export type EventRow = [
  id: number,
  kind: Kind,
  actorId: number | null,
  postId: number | null,
  relatedId: number | null,
  prevPulledId: number | null,
  viewerIds: number[] | null,
  userIds: number[] | null,
];

const NOBODY: readonly number[] = [];

export function toEvent(row: EventRow): FeedEvent {
  const [id, kind, actorId, postId, relatedId, prevPulledId, viewerIds, userIds] = row;
  return {
    id,
    kind,
    actorId: actorId ?? 0,
    postId: kind === Kind.posted ? id : (postId ?? 0),
    relatedId: relatedId ?? 0,
    prevPulledId,
    viewerIds: viewerIds ?? NOBODY,
    userIds: userIds ?? NOBODY,
  };
}

/** Whether the event makes a timeline entry, whose id is the event's. */
export const isEntry = ({ kind }: FeedEvent) => kind === Kind.posted || kind === Kind.reposted;

export const IDS_PER_MS = 2048;
export const IDS_PER_DAY = 86_400_000 * IDS_PER_MS;

export const timeOf = (id: number) => new Date(Math.floor(id / IDS_PER_MS));
