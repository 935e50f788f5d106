import type { Core } from '../../core.js';
import type { Order, PoolKind } from '../requests.js';
import { Candidates } from './candidates.js';
import { Pool } from './pool.js';
import { SharedPool } from './shared-pool.js';

const IDLE_MS = 15 * 60_000;
/** Upkeep rests this many times as long as it took, so a Redis that keeps losing a pool cannot make it spin. */
const REST_FACTOR = 10;

interface InUse {
  pool: Pool;
  shared: SharedPool;
  askedAtMs: number;
  followed: { atMs: number; logId: number; restUntilMs: number };
}

/** The pools that have been asked for lately. The others cost nothing. */
export class Pools {
  readonly #inUse = new Map<string, InUse>();

  constructor(
    private readonly core: Pick<Core, 'config' | 'postgres' | 'redis' | 'tail'>,
    private readonly generation: string,
  ) {}

  get(kind: PoolKind, order: Order): Pool {
    const name = `${kind}:${order}`;
    const entry = this.#inUse.get(name) ?? this.#open(kind, order);
    this.#inUse.set(name, entry);
    entry.askedAtMs = performance.now();
    return entry.pool;
  }

  /** Keeps the sorted sets in step, unless nothing was asked or written since the last time. */
  async maintain(): Promise<void> {
    const { tail } = this.core;
    for (const [name, entry] of this.#inUse) {
      const { askedAtMs, followed } = entry;
      const [atMs, logId] = [performance.now(), tail.head.id];
      const isQuiet = askedAtMs < followed.atMs && logId === followed.logId;
      if (atMs - askedAtMs > IDLE_MS) this.#inUse.delete(name);
      else if (!isQuiet && atMs >= followed.restUntilMs) {
        const isDone = await entry.shared.follow();
        const restUntilMs = atMs + REST_FACTOR * (performance.now() - atMs);
        if (isDone) entry.followed = { atMs, logId, restUntilMs };
      }
    }
  }

  #open(kind: PoolKind, order: Order): InUse {
    const { config, postgres, redis } = this.core;
    const candidates = new Candidates(postgres, kind, order, config.recommendationPoolSize);
    const shared = new SharedPool(redis, this.generation, candidates);
    const followed = { atMs: 0, logId: 0, restUntilMs: 0 };
    return { pool: new Pool(candidates, shared), shared, askedAtMs: 0, followed };
  }
}
