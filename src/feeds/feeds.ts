import { LRUCache } from 'lru-cache';
import { ObjectCache } from '../log/object-cache.js';
import type { Tail } from '../log/tail.js';
import { statement, type Postgres } from '../postgres/postgres.js';
import { batched, type Batched } from '../runtime/batched.js';
import { stringBytes } from '../runtime/heap-size.js';
import { LazyJson } from '../runtime/lazy-json.js';
import { andThen, type MaybeAsync } from '../runtime/maybe-async.js';

export const GROUP_POSTINGS = ['ANYONE', 'MEMBERS', 'MODERATORS'] as const;
export type GroupPosting = (typeof GROUP_POSTINGS)[number];

/** A group or a list. */
export interface StoredFeed {
  id: number;
  key: string;
  kind: 'GROUP' | 'LIST';
  name: string | null;
  data: LazyJson | null;
  isPrivate: boolean;
  /** Null for a list. */
  posting: GroupPosting | null;
  /** Null for a group. */
  ownerId: number | null;
  memberCount: number;
  /** A list's profiles, and its tags and groups, each ascending. Some may since have been deleted or closed. */
  sourceUserIds: number[];
  sourceFeedIds: number[];
}

const sourcesIn = (column: string) =>
  `to_json(ARRAY(SELECT ${column} FROM freshet.feed_list_sources WHERE list_id = f.id AND ${column} <> 0 ORDER BY 1))`;

type FeedRow = Omit<StoredFeed, 'data'> & { data: string | null };

const LOAD = statement<FeedRow>(
  'feeds.load',
  `SELECT id, key, kind, name, data::text, is_private AS "isPrivate", posting, owner_id AS "ownerId",
     member_count AS "memberCount", ${sourcesIn('user_id')} AS "sourceUserIds", ${sourcesIn('feed_id')} AS "sourceFeedIds"
   FROM unnest($1::integer[]) k (wanted),
     LATERAL (SELECT * FROM freshet.feeds WHERE id = k.wanted AND deleted_at IS NULL LIMIT 1) f`,
);

/** A feed without text or sources, and its place in the cache. */
const FEED_BYTES = 400;
const KEY_BYTES = 110;

/** Reads groups and lists. A deleted one does not exist. */
export class Feeds {
  readonly #cache: ObjectCache<StoredFeed, FeedRow>;
  readonly #idsByKey: LRUCache<string, number>;
  readonly #findKey: Batched<string, number | undefined>;
  #redefinitions = 0;

  constructor(postgres: Postgres, tail: Tail, maxBytes: number) {
    this.#cache = new ObjectCache({
      maxBytes: 0.8 * maxBytes,
      bytesOf,
      load: (ids) => postgres.query(LOAD, [ids]),
      toValue: (row) => ({ ...row, data: LazyJson.from(row.data) }),
      onDrop: () => undefined,
    });
    this.#idsByKey = new LRUCache({
      maxSize: Math.ceil(0.2 * maxBytes),
      sizeCalculation: (_id, key) => KEY_BYTES + stringBytes(key),
    });
    this.#findKey = batched(500, async (keys) => {
      const rows = await postgres.prisma.feed.findMany({
        where: { key: { in: [...keys] } },
        select: { id: true, key: true },
      });
      const ids = new Map(rows.map(({ key, id }) => [key, id]));
      return keys.map((key) => ids.get(key));
    });
    tail.listen({
      onEvents: (events) => {
        for (const event of events) {
          if ('storedFeedId' in event) this.#cache.invalidate(event.storedFeedId);
          if (event.kind === 'feedRedefined') this.#redefinitions++;
        }
      },
      onBreak: () => {
        this.#cache.clear();
        this.#redefinitions++;
      },
    });
  }

  /** Rises whenever any feed is made, deleted, opened or closed. What was worked out from those facts holds until then. */
  get redefinitions(): number {
    return this.#redefinitions;
  }

  get(id: number): MaybeAsync<StoredFeed | null> {
    return this.#cache.get(id);
  }

  getMany(ids: readonly number[]): MaybeAsync<(StoredFeed | null)[]> {
    return this.#cache.getMany(ids);
  }

  /** Takes a key that `readFeedKey` has passed. */
  byKey(key: string): MaybeAsync<StoredFeed | null> {
    const id = this.#idsByKey.get(key);
    if (id === undefined) return this.#findByKey(key);
    // The remembered id is only a guess: the feed may have been deleted, and its key used again.
    return andThen(this.get(id), (feed) => (feed?.key === key ? feed : this.#findByKey(key)));
  }

  async #findByKey(key: string): Promise<StoredFeed | null> {
    const id = await this.#findKey(key);
    if (id === undefined) return null;
    this.#idsByKey.set(key, id);
    return this.get(id);
  }
}

function bytesOf({ key, name, data, sourceUserIds, sourceFeedIds }: StoredFeed): number {
  const sourceBytes = 8 * (sourceUserIds.length + sourceFeedIds.length);
  return FEED_BYTES + stringBytes(key) + stringBytes(name) + (data?.bytes ?? 0) + sourceBytes;
}
