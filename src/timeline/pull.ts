import pLimit, { type LimitFunction } from 'p-limit';
import { IDS_PER_DAY } from '../log/events.js';
import type { Head } from '../log/read.js';
import { numberList } from '../postgres/number-list.js';
import type { Queryable, Statement } from '../postgres/postgres.js';
import { countUpTo } from '../runtime/sorted.js';
import { traced } from '../runtime/traces.js';
import { FasterTier, type PullTier } from './faster-tier.js';
import type { LatestEntries } from './latest.js';
import { PULL, type Pulled } from './pull-sql.js';

/** The ids above `afterId` and up to `upToId`, and the end from which to take them. */
export interface Span {
  afterId: number;
  upToId: number;
  from: 'newest' | 'oldest';
}

/** Past this, probing each day's partition for each followee costs more than the long tier does. */
const RECENT_IDS = 7 * IDS_PER_DAY;

/** With more actors than this, most of a pull's cost is in ranking them, so the node does that. */
const MANY_ACTORS = 50;

/** The narrowest tier that is complete for a span. */
export function tierFor({ afterId }: Span, head: Head): PullTier {
  return afterId > Math.max(head.floorId, head.importId, head.id - RECENT_IDS) ? 'partitions' : 'history';
}

/** Reads the ids of some actors' entries from PostgreSQL. */
export class Puller {
  readonly #limit: LimitFunction;
  readonly #faster = new FasterTier();

  /** Pulls get only a part of the pool, so that a cold cache cannot crowd out writes and the barrier. */
  constructor(
    private readonly postgres: Queryable,
    private readonly latest: Pick<LatestEntries, 'of'>,
    poolSize: number,
  ) {
    this.#limit = pLimit(Math.ceil(poolSize / 2));
  }

  /** A `pull` from the faster of the tiers that are complete for the span. */
  async pullAt(head: Head, actorIds: readonly number[], span: Span, count: number) {
    const hasChoice = tierFor(span, head) === 'partitions';
    const tier = hasChoice ? this.#faster.next() : 'history';
    const startedAtMs = performance.now();
    const ids = await this.pull(tier, actorIds, span, count);
    if (hasChoice) this.#faster.note(tier, performance.now() - startedAtMs);
    return { ids, tier };
  }

  /** In the span's order. Fewer than `count` means that the span has no more. Some may be deleted. */
  async pull(tier: PullTier, actorIds: readonly number[], span: Span, count: number): Promise<number[]> {
    const { oldest, newest, unranked } = PULL[tier];
    if (span.from === 'oldest') return (await this.#query(oldest, actorIds, span, count)).ids;

    // Actors are ranked by their latest entries, first here and then in the query. If such an entry has been
    // deleted, a ranking gives too few ids although there are more, and the next way is tried.
    if (actorIds.length > Math.max(count, MANY_ACTORS)) {
      const { leaderIds, afterId } = this.#rank(actorIds, span, count);
      // Actors with entries above the span cannot be ranked here. If they are many, the query ranks them.
      const read = leaderIds.length <= 2 * count ? unranked : newest;
      const { ids, hasSkippedActors } = await this.#query(read, leaderIds, { ...span, afterId }, count);
      if (ids.length === count || (!hasSkippedActors && afterId === span.afterId)) return ids;
    }
    const { ids, hasSkippedActors } = await this.#query(newest, actorIds, span, count);
    return ids.length === count || !hasSkippedActors
      ? ids
      : (await this.#query(unranked, actorIds, span, count)).ids;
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

  async #query(read: Statement<Pulled>, actorIds: readonly number[], span: Span, count: number) {
    const values = [numberList(actorIds), span.afterId, span.upToId, count];
    const [row] = await traced('pull', () => this.#limit(() => this.postgres.query(read, values)));
    return { ids: row?.ids ?? [], hasSkippedActors: row?.hasSkippedActors };
  }
}
