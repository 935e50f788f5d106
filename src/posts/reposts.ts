import { LRUCache } from 'lru-cache';
import type { EventOf, FeedEvent } from '../log/events.js';
import type { Tail } from '../log/tail.js';
import { numberList } from '../postgres/number-list.js';
import { statement, type Queryable } from '../postgres/postgres.js';
import { batched, type Batched } from '../runtime/batched.js';
import { andThen, type MaybeAsync } from '../runtime/maybe-async.js';

/** Reposts of one post: the repost's id for each reposter. */
export interface RepostsByUser extends ReadonlyMap<number, number> {
  /** The reposters who are suspended. For most posts it is missing. */
  readonly suspendedIds?: ReadonlySet<number>;
}

/** The users whose reposts matter to the caller, in groups such as a timeline's sources. */
export type UserGroups = Iterable<{ readonly userIds: readonly number[] }>;

/** With more reposts than this, only those by the users who matter are read. */
export const MAX_READ_WHOLE = 5000;
/** After this many changes to accounts, the cache starts afresh so that their list can. */
const MAX_ACCOUNT_CHANGES = 10_000;

type StoredRepost = [userId: number, repostId: number, isSuspended: boolean];
type AccountChange = EventOf<'erased' | 'privacyChanged'>;

const ROWS = `SELECT coalesce(json_agg(json_build_array(user_id, id, suspended_at IS NOT NULL)), '[]')
  FROM freshet.reposts r, LATERAL (SELECT deleted_at, suspended_at FROM freshet.users WHERE id = r.user_id LIMIT 1) u
  WHERE deleted_at IS NULL`;
const OF_POSTS = statement<{ rows: StoredRepost[] | null }>(
  'reposts.ofPosts',
  `SELECT CASE WHEN NOT EXISTS (SELECT FROM freshet.reposts WHERE post_id = k.id ORDER BY user_id OFFSET ${MAX_READ_WHOLE})
     THEN (${ROWS} AND post_id = k.id) END AS rows
   FROM unnest($1::bigint[]) WITH ORDINALITY k (id, n) ORDER BY n`,
);
const BY_USERS = statement<{ rows: StoredRepost[] }>(
  'reposts.byUsers',
  `SELECT (${ROWS} AND post_id = k.id AND user_id = ANY (k.user_ids::integer[])) AS rows
   FROM unnest($1::bigint[], $2::text[]) WITH ORDINALITY k (id, user_ids, n) ORDER BY n`,
);

/** What this node knows of one post's reposts. */
interface KnownReposts {
  postId: number;
  byUser: Map<number, number> & { suspendedIds?: Set<number> };
  /** Set until the first read has ended. */
  opening: Promise<void> | undefined;
  /** For a post with too many reposts to read whole: the groups that were looked up, or are being. */
  lookups: WeakMap<readonly number[], Promise<void> | 'done'> | undefined;
  lookupCount: number;
  /** For each read under way, the reposts that were undone since it began. Its snapshot may still have them. */
  undoneDuringReads: number[][];
  /** How many of the changes to accounts have been applied. */
  changeCount: number;
}

/**
 * Who reposted the posts that were read lately. Unlike other cached things, these are updated from the log
 * rather than dropped: a post that is going viral would otherwise be read again for each new repost.
 */
export class Reposts {
  readonly #cache: LRUCache<number, KnownReposts>;
  readonly #ofPost: Batched<number, StoredRepost[] | null>;
  readonly #byUsers: Batched<{ postId: number; userIds: string }, StoredRepost[]>;
  /** Deletions and suspensions, in order. Each post catches up with them when it is next asked for. */
  #accountChanges: AccountChange[] = [];

  constructor(postgres: Queryable, tail: Tail, maxBytes: number) {
    this.#cache = new LRUCache({
      maxSize: Math.ceil(maxBytes),
      sizeCalculation: ({ byUser, lookupCount }) =>
        450 + 75 * (byUser.size + (byUser.suspendedIds?.size ?? 0)) + 50 * lookupCount,
    });
    this.#ofPost = batched(200, async (ids) =>
      (await postgres.query(OF_POSTS, [ids])).map(({ rows }) => rows),
    );
    this.#byUsers = batched(100, async (asked) => {
      const values = [asked.map(({ postId }) => postId), asked.map(({ userIds }) => userIds)];
      return (await postgres.query(BY_USERS, values)).map(({ rows }) => rows);
    });
    tail.listen({
      onEvents: (events) => events.forEach((event) => this.#follow(event)),
      onBreak: () => this.#clear(),
    });
  }

  /** Every repost of the post by a member of the groups, and perhaps others. */
  of(postId: number, groups: UserGroups): MaybeAsync<RepostsByUser> {
    const known = this.#cache.get(postId) ?? this.#open(postId);
    if (!known.opening && !known.lookups) return this.#caughtUp(known);
    const lookedUp = andThen(known.opening, () => this.#lookUp(known, groups));
    return andThen(lookedUp, () => this.#caughtUp(known));
  }

  #open(postId: number): KnownReposts {
    const known: KnownReposts = {
      postId,
      byUser: new Map(),
      opening: undefined,
      lookups: undefined,
      lookupCount: 0,
      undoneDuringReads: [],
      changeCount: this.#accountChanges.length,
    };
    this.#cache.set(postId, known);
    known.opening = this.#merge(known, this.#ofPost(postId)).then((isWhole) => {
      if (!isWhole) known.lookups = new WeakMap();
      known.opening = undefined;
    });
    return known;
  }

  /** Reads the reposts by the groups that are new to the post. A group is known by the identity of its list. */
  #lookUp(known: KnownReposts, groups: UserGroups): MaybeAsync<unknown> {
    const { postId, lookups } = known;
    if (!lookups) return;
    const awaited = new Set<Promise<void>>();
    const lists: (readonly number[])[] = [];
    for (const { userIds } of groups) {
      const lookup = lookups.get(userIds);
      if (!lookup) lists.push(userIds);
      else if (lookup !== 'done') awaited.add(lookup);
    }
    if (lists.length > 0) {
      known.lookupCount += lists.length;
      const read = this.#byUsers({ postId, userIds: arrayOfAll(lists) });
      const lookup = this.#merge(known, read).then(() => lists.forEach((list) => lookups.set(list, 'done')));
      for (const list of lists) lookups.set(list, lookup);
      awaited.add(lookup);
    }
    return awaited.size > 0 ? Promise.all(awaited) : undefined;
  }

  /** Adds what a read finds, unless the log has said otherwise meanwhile. False if it found too many to give. */
  async #merge(known: KnownReposts, read: Promise<StoredRepost[] | null>): Promise<boolean> {
    const changeCount = this.#accountChanges.length;
    const undoneIds: number[] = [];
    known.undoneDuringReads.push(undoneIds);
    try {
      const rows = await read;
      const undone = new Set(undoneIds);
      for (const [userId, id, isSuspended] of rows ?? []) {
        if (!undone.has(id)) add(known, userId, id);
        if (isSuspended) markSuspended(known, userId);
      }
      known.changeCount = Math.min(known.changeCount, changeCount);
      this.#measure(known);
      return rows !== null;
    } catch (error) {
      this.#cache.delete(known.postId);
      throw error;
    } finally {
      known.undoneDuringReads = known.undoneDuringReads.filter((each) => each !== undoneIds);
    }
  }

  #caughtUp(known: KnownReposts): RepostsByUser {
    for (; known.changeCount < this.#accountChanges.length; known.changeCount++) {
      const change = this.#accountChanges[known.changeCount] as AccountChange;
      if (change.kind === 'erased') known.byUser.delete(change.actorId);
      else if (change.suspension === 'began') markSuspended(known, change.actorId);
      else known.byUser.suspendedIds?.delete(change.actorId);
    }
    return known.byUser;
  }

  #follow(event: FeedEvent): void {
    if (event.kind === 'erased' || (event.kind === 'privacyChanged' && event.suspension)) {
      if (this.#accountChanges.push(event) > MAX_ACCOUNT_CHANGES) this.#clear();
    }
    if (event.kind !== 'reposted' && event.kind !== 'unreposted') return;
    const known = this.#cache.peek(event.postId);
    if (!known) return;

    if (event.kind === 'reposted') {
      add(known, event.actorId, event.id);
    } else {
      if (known.byUser.get(event.actorId) === event.repostId) known.byUser.delete(event.actorId);
      for (const undoneIds of known.undoneDuringReads) undoneIds.push(event.repostId);
    }
    this.#measure(known);
  }

  /** The cache measures a value only when it is new. */
  #measure(known: KnownReposts): void {
    if (this.#cache.peek(known.postId) !== known) return;
    this.#cache.delete(known.postId);
    this.#cache.set(known.postId, known);
  }

  #clear(): void {
    this.#cache.clear();
    this.#accountChanges = [];
  }
}

/** A read can be ahead of the log or behind it, so of two reposts by one user the later stands. */
function add({ byUser }: KnownReposts, userId: number, repostId: number): void {
  if (repostId > (byUser.get(userId) ?? 0)) byUser.set(userId, repostId);
}

function markSuspended({ byUser }: KnownReposts, userId: number): void {
  if (byUser.has(userId)) (byUser.suspendedIds ??= new Set()).add(userId);
}

/** The members of some lists, each once, as PostgreSQL writes an array. */
export function arrayOfAll(lists: Iterable<readonly number[]>): string {
  const ids = new Set<number>();
  for (const list of lists) for (const id of list) ids.add(id);
  return numberList([...ids]);
}
