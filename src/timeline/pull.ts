import pLimit, { type LimitFunction } from 'p-limit';
import { IDS_PER_DAY, Kind } from '../log/events.js';
import type { Head } from '../log/read.js';
import { statement, type Postgres, type Statement } from '../postgres/postgres.js';
import { countUpTo } from '../runtime/sorted.js';
import type { LatestEntries } from './latest.js';

/** The ids above `afterId` and up to `upToId`, and the end from which to take them. */
export interface Span {
  afterId: number;
  upToId: number;
  from: 'newest' | 'oldest';
}

/** `partitions` is the recent log. `history` is the long tier: the posts and reposts themselves. */
export type PullTier = 'partitions' | 'history';

/** Past this, probing each day's partition for each followee costs more than the long tier does. */
const RECENT_IDS = 7 * IDS_PER_DAY;

/** With more actors than this, most of a pull's cost is in ranking them, so the node does that. */
const MANY_ACTORS = 100;

const RELATIONS: Record<PullTier, string> = {
  partitions: `(SELECT id, actor_id FROM feed_events WHERE kind <= ${Kind.reposted})`,
  history: 'entries',
};

/*
 * The first $4 entries can only come from the $4 authors whose own first entries come first, and cannot
 * lie beyond the last of those. So the query ranks the authors, and reads from those few alone. Ranking
 * by the newest entry mostly needs nothing but the narrow `authors` row, however quiet the author is.
 */
function pullStatement(tier: PullTier, from: Span['from']) {
  const isNewest = from === 'newest';
  const order = isNewest ? 'DESC' : 'ASC';
  const entriesOf = (actor: string, bound = 'true') =>
    `SELECT id FROM ${RELATIONS[tier]} e WHERE actor_id = ${actor} AND id > $2 AND id <= $3 AND ${bound} ORDER BY id ${order}`;
  const probe = `(${entriesOf('a.user_id')} LIMIT 1)`;
  const firstId = isNewest ? `CASE WHEN last_entry_id <= $3 THEN last_entry_id ELSE ${probe} END` : probe;
  const cutOff = isNewest
    ? 'id >= (SELECT CASE WHEN count(first_id) = $4 THEN min(first_id) ELSE 0 END FROM leaders)'
    : 'id <= (SELECT CASE WHEN count(first_id) = $4 THEN max(first_id) ELSE $3 END FROM leaders)';
  return statement<{ ids: number[] | null }>(
    `pull.${tier}.${from}`,
    `WITH leaders AS MATERIALIZED (
       SELECT user_id, ${firstId} AS first_id FROM authors a
       WHERE user_id = ANY ($1::integer[]) AND last_entry_id > $2::bigint
       ORDER BY 2 ${order} NULLS LAST LIMIT $4::bigint
     )
     SELECT json_agg(id ORDER BY id ${order}) AS ids FROM (
       SELECT found.id FROM leaders, LATERAL (${entriesOf('leaders.user_id', cutOff)} LIMIT $4) found
       WHERE first_id IS NOT NULL ORDER BY found.id ${order} LIMIT $4
     ) page`,
  );
}

/** For actors whom the node has ranked. The subqueries hide values that PostgreSQL would plan anew for each time. */
function rankedStatement(tier: PullTier) {
  return statement<{ ids: number[] | null }>(
    `pull.${tier}.ranked`,
    `SELECT json_agg(id ORDER BY id DESC) AS ids FROM (
       SELECT found.id FROM unnest((SELECT $1::integer[])) k (actor), LATERAL (
         SELECT id FROM ${RELATIONS[tier]} e WHERE actor_id = k.actor AND id > $2 AND id <= $3
         ORDER BY id DESC LIMIT (SELECT $4::bigint)) found
       ORDER BY found.id DESC LIMIT (SELECT $4::bigint)
     ) page`,
  );
}

const statementsFor = (tier: PullTier) => ({
  newest: pullStatement(tier, 'newest'),
  oldest: pullStatement(tier, 'oldest'),
  ranked: rankedStatement(tier),
});

export const PULL = { partitions: statementsFor('partitions'), history: statementsFor('history') };

/** The narrowest tier that is complete for a span. */
export function tierFor({ afterId }: Span, head: Head): PullTier {
  return afterId > Math.max(head.floorId, head.importId, head.id - RECENT_IDS) ? 'partitions' : 'history';
}

/** Reads the ids of some actors' entries from PostgreSQL. */
export class Puller {
  readonly #limit: LimitFunction;

  /** Pulls get only a part of the pool, so that a cold cache cannot crowd out writes and the barrier. */
  constructor(
    private readonly postgres: Postgres,
    private readonly latest: Pick<LatestEntries, 'of'>,
    poolSize: number,
  ) {
    this.#limit = pLimit(Math.ceil(poolSize / 2));
  }

  /** In the span's order. Fewer than `count` means that the span has no more. Some may be deleted. */
  async pull(tier: PullTier, actorIds: readonly number[], span: Span, count: number): Promise<number[]> {
    const statements = PULL[tier];
    if (span.from === 'newest' && actorIds.length > Math.max(count, MANY_ACTORS)) {
      const { leaderIds, afterId } = this.#rank(actorIds, span, count);
      // Each actor who may have entries above the span adds a leader. Many are better ranked by the query.
      const read = leaderIds.length <= 2 * count ? statements.ranked : statements.newest;
      const ids = await this.#query(read, leaderIds, { ...span, afterId }, count);
      // It falls short only if a leader's latest entry has been deleted.
      if (ids.length === count || afterId === span.afterId) return ids;
    }
    return this.#query(statements[span.from], actorIds, span, count);
  }

  /** The actors who can have one of the first `count` entries, and an id that the others have nothing above. */
  #rank(actorIds: readonly number[], span: Span, count: number) {
    const latestIds = this.latest.of(actorIds);
    const greatest: number[] = [];
    for (const id of latestIds) {
      if (id > span.upToId || (greatest.length > count && id <= (greatest[0] as number))) continue;
      greatest.splice(countUpTo(greatest, id), 0, id);
      if (greatest.length > count + 1) greatest.shift();
    }
    const afterId = Math.max(greatest.at(-count - 1) ?? 0, span.afterId);
    return { afterId, leaderIds: actorIds.filter((_, index) => (latestIds[index] as number) > afterId) };
  }

  async #query(
    read: Statement<{ ids: number[] | null }>,
    actorIds: readonly number[],
    span: Span,
    count: number,
  ) {
    const values = [`{${actorIds.join()}}`, span.afterId, span.upToId, count];
    const [row] = await this.#limit(() => this.postgres.query(read, values));
    return row?.ids ?? [];
  }
}
