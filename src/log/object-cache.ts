import { LRUCache } from 'lru-cache';
import { batched, type Batched } from '../runtime/batched.js';
import { Doorkeeper } from '../runtime/doorkeeper.js';
import { allOf } from '../runtime/maybe-async.js';
import { PackedRows } from './packed-rows.js';

/** The part of the cache that remembers ids without a row, and what each takes. */
const MISSING_SHARE = 0.04;
const MISSING_BYTES = 110;
/** The doorkeeper remembers about as many ids as the cache holds posts. */
const BYTES_PER_NOTED_ID = 1500;
/** Packed rows take room in large steps. The values make way over several reads, so that none pauses for long. */
const MAX_DROPS_AT_ONCE = 500;
const MAX_BATCH = 2000;
/** Moving a value to the front costs more than finding it, so only one read in so many does. It shares no factor with the 21 reads of a page. */
const READS_PER_USE = 5;

export interface ObjectCacheOptions<Value, Stored> {
  maxBytes: number;
  /**
   * A full cache also keeps what it loads as JSON, in up to this part of its room. The values get that part back
   * once they have been enough for a while. Without it, a row need not be JSON.
   */
  packedShare?: number;
  bytesOf: (value: Value) => number;
  /** Leaves out the ids that do not exist. */
  load: (ids: readonly number[]) => Promise<Stored[]>;
  toValue: (stored: Stored) => Value;
  /** Called when a value leaves the cache, for whatever reason. */
  onDrop: (value: Value) => void;
}

/**
 * Rows by id, kept in the process until its owner invalidates them from the log. Misses that occur in the
 * same turn share one query, across requests too. Once it is full, a row gets in only on its second miss.
 */
export class ObjectCache<Value extends { id: number }, Stored> {
  readonly #values: LRUCache<number, Value>;
  readonly #missing: LRUCache<number, true>;
  readonly #packed: PackedRows<Stored> | undefined;
  readonly #toValue: (stored: Stored) => Value;
  readonly #onDrop: (value: Value) => void;
  readonly #bytesOf: (value: Value) => number;
  readonly #doorkeeper: Doorkeeper;
  readonly #fills = new Map<number, Promise<Value | null>>();
  readonly #load: Batched<number, { value: Value; stored: Stored } | undefined>;
  #reads = 0;
  #invalidations = 0;

  constructor(options: ObjectCacheOptions<Value, Stored>) {
    const { maxBytes, packedShare = 0, bytesOf, load, toValue, onDrop } = options;
    if (packedShare) this.#packed = new PackedRows(packedShare * maxBytes, (count) => this.#couldHold(count));
    this.#toValue = toValue;
    this.#onDrop = onDrop;
    this.#bytesOf = bytesOf;
    this.#doorkeeper = new Doorkeeper(((1 - packedShare) * maxBytes) / BYTES_PER_NOTED_ID);
    this.#values = new LRUCache({
      maxSize: Math.ceil((1 - MISSING_SHARE) * maxBytes),
      sizeCalculation: bytesOf,
      dispose: (value, _id, reason) => void (reason === 'evict' && onDrop(value)),
    });
    this.#missing = new LRUCache({
      maxSize: Math.ceil(MISSING_SHARE * maxBytes),
      sizeCalculation: () => MISSING_BYTES,
    });
    this.#load = batched(MAX_BATCH, async (ids) => {
      const rows = (await load(ids)).map((stored) => ({ value: toValue(stored), stored }));
      const found = new Map(rows.map((row) => [row.value.id, row]));
      return ids.map((id) => found.get(id));
    });
  }

  /** Null if there is no such row. A hit is returned as it is, not in a promise. */
  get(id: number): Value | null | Promise<Value | null> {
    this.#packed?.noteRead(id);
    const value = ++this.#reads % READS_PER_USE === 0 ? this.#values.get(id) : this.#values.peek(id);
    return (
      value ?? this.#fills.get(id) ?? this.#unpack(id) ?? (this.#missing.get(id) ? null : this.#fill(id))
    );
  }

  getMany(ids: readonly number[]): (Value | null)[] | Promise<(Value | null)[]> {
    return allOf(ids.map((id) => this.get(id)));
  }

  /** Keeps the rows that were found by some other key, unless any row has changed meanwhile: it could be one of them. */
  async loadBy(find: () => Promise<Stored[]>): Promise<Value[]> {
    const invalidations = this.#invalidations;
    const values = (await find()).map(this.#toValue);
    for (const value of invalidations === this.#invalidations ? values : []) {
      if (!this.peek(value.id) && !this.#fills.has(value.id)) this.#keep(value);
    }
    return values;
  }

  /** What is cached for the id, without loading it or counting as a use. */
  peek(id: number): Value | undefined {
    return this.#values.peek(id);
  }

  /** For a cached value that has grown. The cache measures a value only when it is new. */
  measureAgain(value: Value): void {
    this.#values.delete(value.id);
    if (!this.#keep(value)) this.#onDrop(value);
  }

  invalidate(id: number): void {
    this.#invalidations++;
    const value = this.peek(id);
    if (value) {
      this.#onDrop(value);
      this.#doorkeeper.note(id);
    }
    this.#values.delete(id);
    this.#packed?.delete(id);
    this.#missing.delete(id);
    this.#fills.delete(id);
  }

  /** For when rows have appeared without an event each. */
  forgetMissing(): void {
    this.#invalidations++;
    this.#missing.clear();
    this.#fills.clear();
  }

  clear(): void {
    for (const value of this.#values.values()) this.#onDrop(value);
    this.#values.clear();
    this.#packed?.clear();
    this.forgetMissing();
  }

  /** What packed rows leave for the values. */
  get #room(): number {
    return this.#values.maxSize - (this.#packed?.bytes ?? 0);
  }

  /** Whether so many values, of the mean size of those it has, would fit if they had all the room. */
  #couldHold(count: number): boolean {
    return count * this.#values.calculatedSize <= this.#values.size * this.#values.maxSize;
  }

  #hasRoomFor(value: Value): boolean {
    return this.#values.calculatedSize + this.#bytesOf(value) <= this.#room;
  }

  /** False for a value that is larger than all the room. */
  #keep(value: Value): boolean {
    if (this.#bytesOf(value) > this.#room) return false;
    this.#values.set(value.id, value);
    this.#trim();
    return true;
  }

  #trim(): void {
    const room = this.#room;
    for (let drops = 0; drops < MAX_DROPS_AT_ONCE && this.#values.calculatedSize > room; drops++) {
      this.#values.pop();
    }
  }

  #unpack(id: number): Value | undefined {
    const stored = this.#packed?.get(id);
    return stored && this.#admit(this.#toValue(stored));
  }

  #admit(value: Value): Value {
    if (this.#hasRoomFor(value) || this.#doorkeeper.note(value.id)) this.#keep(value);
    return value;
  }

  // A fill that races with an invalidation may have read the older row. It still answers those who asked
  // before the invalidation, but it is no longer in #fills, so nobody joins it and it is not kept.
  #fill(id: number): Promise<Value | null> {
    const isCurrent = () => this.#fills.get(id) === fill && this.#fills.delete(id);
    const fill: Promise<Value | null> = this.#load(id).then(
      (row) => {
        if (!isCurrent()) return row?.value ?? null;
        // No older copy may stay behind what was just read.
        this.#packed?.delete(id);
        if (!row) {
          this.#missing.set(id, true);
          return null;
        }
        if (this.#packed && !this.#hasRoomFor(row.value)) {
          this.#packed.set(id, row.stored);
          this.#trim();
        }
        return this.#admit(row.value);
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
