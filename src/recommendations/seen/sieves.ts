import { LRUCache } from 'lru-cache';
import type { MaybeAsync } from '../../runtime/maybe-async.js';
import type { Lineup } from '../pool/lineup.js';
import type { History } from './histories.js';
import type { Views } from './views.js';

/** Takes out of a lineup what one user has seen. Posts are named by their index in it. */
export interface Sieve {
  /** The first index from this one that may be unseen, or the lineup's length. */
  next(index: number): number;
  /** Those that are unseen, of some that `next` gave. */
  confirm(indexes: number[]): MaybeAsync<number[]>;
}

/** Shorter lineups and histories are tested in less time than a query takes. */
const MIN_REMEMBERED = 2000;

/** A bit for each post of a lineup, set once the user is known to have seen it. */
class Passed {
  readonly words: Int32Array;

  constructor(private readonly length: number) {
    this.words = new Int32Array(Math.ceil(length / 32));
  }

  add(index: number): void {
    this.words[index >>> 5] = (this.words[index >>> 5] as number) | (1 << index);
  }

  nextOpen(index: number): number {
    for (; index < this.length; index = (index | 31) + 1) {
      const open = ~(this.words[index >>> 5] as number) >>> index;
      if (open !== 0) return Math.min(index + 31 - Math.clz32(open & -open), this.length);
    }
    return this.length;
  }
}

/**
 * Makes sieves, and remembers what they found. A lineup never changes and seen stays seen, so a user who has seen
 * most of one has each post tested once, and later pages step over 32 at a time.
 */
export class Sieves {
  readonly #passed: LRUCache<string, Passed>;

  constructor(
    private readonly views: Views,
    maxBytes: number,
  ) {
    this.#passed = new LRUCache({
      maxSize: Math.ceil(maxBytes),
      sizeCalculation: ({ words }) => 300 + words.byteLength,
    });
  }

  /** Asks the history, which may take an unseen post for a seen one. */
  quick(userId: number, history: History, lineup: Lineup): Sieve {
    const isLong = Math.min(history.sequence, lineup.length) >= MIN_REMEMBERED;
    const passed = isLong ? this.#remembered(`quick ${userId}`, lineup) : undefined;
    return {
      next(index) {
        for (; ; index++) {
          index = passed?.nextOpen(index) ?? index;
          if (index >= lineup.length || !history.has(lineup.idAt(index))) return index;
          passed?.add(index);
        }
      },
      confirm: (indexes) => indexes,
    };
  }

  /** Asks PostgreSQL. */
  exact(userId: number, lineup: Lineup): Sieve {
    const passed = this.#remembered(`exact ${userId}`, lineup);
    return {
      next: (index) => passed.nextOpen(index),
      confirm: async (indexes) => {
        const unseen = await this.views.unseenAmong(
          userId,
          indexes.map((index) => lineup.idAt(index)),
        );
        for (const index of indexes) if (!unseen.has(lineup.idAt(index))) passed.add(index);
        return indexes.filter((index) => unseen.has(lineup.idAt(index)));
      },
    };
  }

  #remembered(name: string, lineup: Lineup): Passed {
    const key = `${name} ${lineup.name}`;
    const passed = this.#passed.get(key) ?? new Passed(lineup.length);
    this.#passed.set(key, passed);
    return passed;
  }
}
