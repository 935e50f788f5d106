import type { Tail } from '../log/tail.js';
import { statement, type Postgres } from '../postgres/postgres.js';
import { COUNTS } from './stored.js';

const BATCH_SIZE = 5000;

const FOLD = statement<{ hasMore: boolean }>('counts.fold', 'SELECT freshet.fold_counts($1) AS "hasMore"');
const LATEST_VERSION = statement<{ version: number }>(
  'counts.latestVersion',
  'SELECT coalesce(max(version), 0) AS version FROM freshet.post_counts',
);
const CHANGED = statement<{ postId: number; version: number; counts: number[] }>(
  'counts.changed',
  `SELECT post_id AS "postId", version, json_build_array(${COUNTS.join()}) AS counts
   FROM freshet.post_counts WHERE version > $1 ORDER BY version LIMIT $2`,
);

/** Moves a batch of waiting changes into the totals, and says whether more are waiting. */
export async function foldCounts(postgres: Postgres): Promise<boolean> {
  const [row] = await postgres.query(FOLD, [BATCH_SIZE]);
  return row?.hasMore === true;
}

interface CountListener {
  /** The totals lack the changes that are still waiting, each of which will bring another call. */
  onChange(postId: number, totals: readonly number[]): void;
  /** Any count may have changed. */
  onBreak(): void;
}

/** Finds the posts whose counts have changed, on whichever node. */
export class CountWatcher {
  #seen: { cacheGeneration: string; version: number } | undefined;

  constructor(
    private readonly postgres: Postgres,
    private readonly tail: Tail,
    private readonly listener: CountListener,
  ) {}

  /** Says whether more changes are waiting. */
  async step(): Promise<boolean> {
    const { cacheGeneration } = this.tail.head;
    // Versions go back with a database that was restored, even if its log did not.
    if (this.#seen?.cacheGeneration !== cacheGeneration) {
      const [latest] = await this.postgres.query(LATEST_VERSION);
      this.#seen = { cacheGeneration, version: latest?.version ?? 0 };
      this.listener.onBreak();
    }
    const changed = await this.postgres.query(CHANGED, [this.#seen.version, BATCH_SIZE]);
    for (const { postId, version, counts } of changed) {
      this.listener.onChange(postId, counts);
      this.#seen.version = version;
    }
    return changed.length === BATCH_SIZE;
  }
}
