import DataLoader from 'dataloader';
import { LRUCache } from 'lru-cache';
import { allOf } from '../runtime/maybe-async.js';

const MAX_MISSING = 100_000;
const MAX_BATCH = 2000;

export interface ObjectCacheOptions<Value> {
  maxBytes: number;
  bytesOf: (value: Value) => number;
  /** Leaves out the ids that do not exist. */
  load: (ids: readonly number[]) => Promise<Value[]>;
}

/**
 * Rows by id, kept in the process until its owner invalidates them from the log. Misses that occur in the
 * same turn share one query, across requests too.
 */
export class ObjectCache<Value extends { id: number }> {
  readonly #values: LRUCache<number, Value>;
  readonly #missing = new LRUCache<number, true>({ maxSize: MAX_MISSING, sizeCalculation: () => 1 });
  readonly #fills = new Map<number, Promise<Value | null>>();
  readonly #loader: DataLoader<number, Value | null>;

  constructor({ maxBytes, bytesOf, load }: ObjectCacheOptions<Value>) {
    this.#values = new LRUCache({ maxSize: Math.ceil(maxBytes), sizeCalculation: bytesOf });
    this.#loader = new DataLoader(
      async (ids) => {
        const found = new Map((await load(ids)).map((value) => [value.id, value]));
        return ids.map((id) => found.get(id) ?? null);
      },
      { cache: false, maxBatchSize: MAX_BATCH },
    );
  }

  /** Null if there is no such row. A hit is returned as it is, not in a promise. */
  get(id: number): Value | null | Promise<Value | null> {
    return this.#values.get(id) ?? (this.#missing.get(id) ? null : (this.#fills.get(id) ?? this.#fill(id)));
  }

  getMany(ids: readonly number[]): (Value | null)[] | Promise<(Value | null)[]> {
    return allOf(ids.map((id) => this.get(id)));
  }

  invalidate(id: number): void {
    this.#values.delete(id);
    this.#missing.delete(id);
    this.#fills.delete(id);
  }

  /** For when rows have appeared without an event each. */
  forgetMissing(): void {
    this.#missing.clear();
    this.#fills.clear();
  }

  clear(): void {
    this.#values.clear();
    this.forgetMissing();
  }

  // A fill that races with an invalidation may have read the older row. It still answers those who asked
  // before the invalidation, but it is no longer in #fills, so nobody joins it and it is not kept.
  #fill(id: number): Promise<Value | null> {
    const isCurrent = () => this.#fills.get(id) === fill && this.#fills.delete(id);
    const fill: Promise<Value | null> = this.#loader.load(id).then(
      (value) => {
        if (!isCurrent()) return value;
        if (value) this.#values.set(id, value);
        else this.#missing.set(id, true);
        return value;
      },
      (error: unknown) => {
        isCurrent();
        throw error;
      },
    );
    this.#fills.set(id, fill);
    return fill;
  }
}
