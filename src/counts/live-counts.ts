import { setTimeout as sleep } from 'node:timers/promises';
import type { Core } from '../core.js';
import { CountWatcher } from '../posts/counts.js';
import type { ReactionCounts } from '../reactions/counts.js';
import { startLoop, type Loop } from '../runtime/loop.js';
import type { User } from '../users/user.js';
import { Round, type RoundParts } from './round.js';
import { WatchIndex } from './watch-index.js';
import { PACE_MS, Watcher } from './watcher.js';

/** How often a node that has had nothing to send looks again. It asks only its own memory. */
const IDLE_INTERVAL_MS = 100;

/**
 * Serves `postCounts`. A change only marks what is stale. Rounds then read the present state for all watchers
 * together, with a second's rest after each, so the work follows the number of watchers and not that of likes.
 */
export class LiveCounts {
  readonly #index = new WatchIndex();
  readonly #parts: RoundParts;
  /** Those who have yet to get their first messages, which wait for no round. */
  readonly #newcomers = new Set<Watcher>();
  #isGreeting = false;

  constructor(
    private readonly core: Core,
    reactionCounts: ReactionCounts,
  ) {
    this.#parts = { ...core, reactionCounts, index: this.#index };
    core.tail.listen({
      onEvents: (events) => this.#index.noteEvents(events),
      onBreak: () => this.#index.noteEverything(),
    });
  }

  get hasSubscribers(): boolean {
    return this.#index.watchers.size > 0;
  }

  subscribe(user: User | null, postIds: readonly number[]): Watcher {
    const watcher: Watcher = new Watcher(user, postIds, {
      onStart: () => {
        this.#index.add(watcher);
        watcher.markAllStale();
        this.#newcomers.add(watcher);
        if (!this.#isGreeting) void this.#greet();
      },
      onClose: () => {
        this.#newcomers.delete(watcher);
        this.#index.delete(watcher);
      },
    });
    return watcher;
  }

  start(): Loop[] {
    const { config, logger, postgres, tail, poller, posts } = this.core;
    if (config.role === 'worker') return [];
    const changes = new CountWatcher(postgres, tail, {
      onChange: (id, totals) => (posts.forgetUnlessCounted(id, totals), this.#index.noteRecount(id)),
      onBreak: () => (posts.forgetAll(), this.#index.noteEverything()),
    });
    return [
      poller.startJob(
        'count watcher',
        (now, before) => now.countsVersion !== before.countsVersion,
        () => changes.step(),
      ),
      startLoop({ name: 'live counts', intervalMs: IDLE_INTERVAL_MS, logger }, (signal) =>
        this.#step(signal),
      ),
    ];
  }

  async #step(signal: AbortSignal): Promise<boolean> {
    this.#index.markStale();
    const nowMs = performance.now();
    const due = [...this.#index.watchers].filter((watcher) => watcher.isDue(nowMs));
    if (due.length === 0) return false;
    await new Round(this.#parts).serve(due);
    return sleep(PACE_MS, true, { signal });
  }

  /** One round at a time, so that those who come meanwhile share the next. */
  async #greet(): Promise<void> {
    this.#isGreeting = true;
    while (this.#newcomers.size > 0) {
      const watchers = [...this.#newcomers];
      this.#newcomers.clear();
      try {
        await new Round(this.#parts).serve(watchers);
        for (const watcher of watchers) watcher.isGreeted = true;
      } catch (error) {
        for (const watcher of watchers) watcher.fail(error as Error);
      }
    }
    this.#isGreeting = false;
  }
}
