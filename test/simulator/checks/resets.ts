import { HOME, type Feed, type ResetCause } from '../model/feeds.js';
import { spanText } from '../model/time.js';
import type { User } from '../model/world.js';
import type { Report } from '../report.js';

/** The resets of a shared feed that others cause are merged to one in this time. */
const PERIOD_MS = 10_000;

/** The checks on one subscriber's resets. `passedAt` is the tick up to which the stream has had every write. */
export class Resets {
  /** The resets that each cause accounts for. A reset is the list of the causes that it could have had. */
  readonly #spent = new Map<ResetCause, ResetCause[][]>();
  /** No reset can be held back for a write that was acknowledged before this tick. */
  #clearedAt: number;
  #subscription = { sentAtMs: 0, passedAt: 0, resets: 0 };

  constructor(
    private readonly report: Report,
    private readonly user: User,
    private readonly feed: Feed,
    openedAt: number,
  ) {
    this.#clearedAt = openedAt;
  }

  resume(sentAtMs: number, passedAt: number) {
    this.#subscription = { sentAtMs, passedAt, resets: 0 };
  }

  check(reason: string, passedAt: number) {
    // In a shared feed, other events overtake a reset that is held back.
    this.#checkCause(reason, this.feed === HOME ? passedAt : this.#clearedAt);
    this.#clearedAt = passedAt;
    if (this.feed !== HOME) this.#checkPace();
  }

  #checkCause(reason: string, since: number) {
    const { user, feed } = this;
    const causes = [...user.resetCauses, ...feed.resetCauses].filter(
      ({ span, applies }) => span.to > since && applies?.() !== false,
    );
    this.report.check(
      'reset has a cause',
      reason === 'SOURCES_CHANGED' && this.#assign(causes, new Set()),
      () =>
        `${user} got ${reason} in ${feed}; causes since ${since}: ${causes.map(({ span }) => spanText(span)).join(' ')}`,
    );
  }

  /**
   * Finds a cause for a reset, if need be by moving an earlier reset to another of its own. No choice can be final: a
   * write that is yet to be acknowledged looks like an erasure, whose resets may come much later.
   */
  #assign(causes: ResetCause[], tried: Set<ResetCause>): boolean {
    for (const cause of causes) {
      if (tried.has(cause)) continue;
      tried.add(cause);
      const spent = this.#spent.get(cause) ?? [];
      const place =
        spent.length < cause.resets ? spent.length : spent.findIndex((other) => this.#assign(other, tried));
      if (place < 0) continue;
      spent[place] = causes;
      this.#spent.set(cause, spent);
      return true;
    }
    return false;
  }

  /** It counts from the request to the present, so a slow machine can only make it more lenient. */
  #checkPace() {
    const { sentAtMs, passedAt } = this.#subscription;
    const resets = ++this.#subscription.resets;
    const own = this.user.resetCauses.filter(({ isOwn, span }) => isOwn && span.to > passedAt).length;
    const elapsedMs = Math.round(performance.now() - sentAtMs);
    const replayed = 1;
    this.report.check(
      'resets merged',
      resets <= replayed + own + Math.ceil(elapsedMs / PERIOD_MS),
      () =>
        `${this.user} got ${resets} in ${this.feed} within ${elapsedMs} ms, with ${own} changes of their own`,
    );
  }
}
