import { Kind } from '../../log/events.js';
import { NEWEST_READABLE_ID } from '../../log/read.js';
import { statement, type Postgres } from '../../postgres/postgres.js';
import type { PoolKind, PoolOrder } from '../requests.js';
import { ScoredPosts, type ScoreChange, type ScoredPost } from './scored-posts.js';

/** The state of the database that a copy of a pool reflects, from which the copy can catch up. */
export interface PoolVersion {
  logId: number;
  /** The highest version in post_counts, which change outside the log. 0 under RECENT. */
  countsVersion: number;
  /** A digest of the function that gave the scores. */
  formula: string;
}

export interface PoolSnapshot {
  version: PoolVersion;
  members: ScoredPosts;
}

/** What changed since some version of a pool, and the version that results. */
export interface PoolDelta {
  version: PoolVersion;
  changes: ScoreChange[];
  /** Authors whose accounts are gone. Their posts' rows may be too, so `changes` cannot list them. */
  erasedIds: number[];
}

/** With more changes than this, building the pool again is as quick as applying them. */
const MAX_CHANGES = 50_000;
const ROW_BYTES = 20;

export const IS_CANDIDATE =
  'freshet.is_open_post(p, u) AND p.reply_to_id IS NULL AND p.weight > 0 AND u.is_recommendable';
export const IS_OF_KIND = `($1 = 'ALL' OR p.kind = $1)`;
const POST_EVENTS = [Kind.posted, Kind.edited, Kind.deleted, Kind.postReweighted].join();
const AUTHOR_EVENTS = [Kind.privacyChanged, Kind.recommendableChanged].join();

/** The fragments of SQL in which the two orders differ. */
interface OrderSql {
  score: string;
  orderBy: string;
  countsVersion: string;
  formula: string;
  recounted: string;
}

const RECENT: OrderSql = {
  score: 'p.id::float8',
  orderBy: 'p.id DESC',
  countsVersion: '0',
  formula: `''`,
  recounted: 'false',
};

/** The bounds put a null last, and keep infinities and NaN, which have no order, out of the pool. */
export const TOP_SCORE = `least(greatest(freshet.recommendation_score(p.weight, greatest(c.likes, 0),
  greatest(c.reposts, 0), greatest(c.replies, 0), p.created_at), -1e300), 1e300)`;

const TOP: OrderSql = {
  score: TOP_SCORE,
  orderBy: 'score DESC, p.id DESC',
  countsVersion: '(SELECT coalesce(max(version), 0) FROM freshet.post_counts)',
  formula: `md5(pg_get_functiondef('freshet.recommendation_score'::text::regproc))`,
  recounted: 'true',
};

export const POSTS =
  'freshet.posts p JOIN freshet.users u ON u.id = p.author_id LEFT JOIN freshet.post_counts c ON c.post_id = p.id';

// Each is one statement, so that the pool's version and its rows come from one snapshot.
function statementsFor(order: PoolOrder, { score, orderBy, countsVersion, formula, recounted }: OrderSql) {
  const mark = `json_build_object('logId', newest_id, 'countsVersion', ${countsVersion}, 'formula', ${formula}) AS mark`;
  const scan = statement<{ mark: PoolVersion; rows: Buffer | null }>(
    `candidates.scan${order}`,
    `SELECT ${mark}, (
       SELECT string_agg(float8send(id) || int4send(author_id) || float8send(score), '' ORDER BY score DESC, id DESC)
       FROM (SELECT p.id, p.author_id, ${score} AS score FROM ${POSTS}
             WHERE ${IS_CANDIDATE} AND ${IS_OF_KIND} ORDER BY ${orderBy} LIMIT $2) best) AS rows
     FROM freshet.feed_head`,
  );
  const changes = statement<{
    mark: PoolVersion;
    isWhole: boolean;
    changes: ScoreChange[] | null;
    erasedIds: number[];
  }>(
    `candidates.changes${order}`,
    `WITH events AS (
       SELECT id, kind, actor_id, post_id, user_ids FROM freshet.feed_events
       WHERE id > $2 AND kind IN (${POST_EVENTS}, ${AUTHOR_EVENTS}, ${Kind.historyChanged}, ${Kind.erased})
       ORDER BY id LIMIT $4
     ), touched AS (
       SELECT CASE kind WHEN ${Kind.posted} THEN id ELSE post_id END AS id FROM events WHERE kind IN (${POST_EVENTS})
       UNION ALL
       SELECT id FROM freshet.posts WHERE deleted_at IS NULL AND NOT is_comment AND author_id = ANY (ARRAY(
         SELECT actor_id FROM events WHERE kind IN (${AUTHOR_EVENTS})
         UNION SELECT unnest(user_ids) FROM events WHERE kind = ${Kind.historyChanged}))
       UNION ALL
       (SELECT post_id FROM freshet.post_counts WHERE ${recounted} AND version > $3 ORDER BY version LIMIT $4)
       LIMIT $4
     )
     SELECT ${mark},
       $2 BETWEEN floor_id AND newest_id AND newest_id = ${NEWEST_READABLE_ID}
         AND greatest((SELECT count(*) FROM events), (SELECT count(*) FROM touched)) < $4 AS "isWhole",
       ARRAY(SELECT actor_id FROM events WHERE kind = ${Kind.erased}) AS "erasedIds",
       (SELECT json_agg(change) FROM (
         SELECT p.id, p.author_id AS "authorId", CASE WHEN ${IS_CANDIDATE} THEN ${score} END AS score FROM ${POSTS}
         WHERE p.id = ANY (ARRAY(SELECT id FROM touched)) AND p.reply_to_id IS NULL AND ${IS_OF_KIND}) change) AS changes
     FROM freshet.feed_head`,
  );
  return { scan, changes };
}

const STATEMENTS = { RECENT: statementsFor('RECENT', RECENT), TOP: statementsFor('TOP', TOP) };

/** What belongs in one pool, according to PostgreSQL. */
export class Candidates {
  constructor(
    private readonly postgres: Postgres,
    readonly kind: PoolKind,
    readonly order: PoolOrder,
    readonly size: number,
  ) {}

  /** Under TOP this scores every post, so it is for when no copy of the pool is left. */
  async scan(): Promise<PoolSnapshot> {
    const [row] = await this.postgres.query(STATEMENTS[this.order].scan, [this.kind, this.size + 1]);
    if (!row) throw new Error('feed_head has no row');
    const rows = row.rows ?? Buffer.alloc(0);
    const members = ScoredPosts.from(unpack(rows), Math.min(this.size, rows.length / ROW_BYTES), false);
    return { version: row.mark, members };
  }

  /** Null if that version is too old to catch up from, or was scored by another function. */
  async since(version: PoolVersion): Promise<PoolDelta | null> {
    const values = [this.kind, version.logId, version.countsVersion, MAX_CHANGES];
    const [row] = await this.postgres.query(STATEMENTS[this.order].changes, values);
    if (!row?.isWhole || row.mark.formula !== version.formula) return null;
    return { version: row.mark, changes: row.changes ?? [], erasedIds: row.erasedIds };
  }
}

function* unpack(rows: Buffer): Iterable<ScoredPost> {
  for (let at = 0; at < rows.length; at += ROW_BYTES) {
    yield {
      id: rows.readDoubleBE(at),
      authorId: rows.readInt32BE(at + 8),
      score: rows.readDoubleBE(at + 12),
    };
  }
}
