import { TextRing } from '../runtime/text-ring.js';
import { WorkingSet } from '../runtime/working-set.js';

/** Unpacking never waits, so nothing else would make a read of 100,000 rows let others in. */
const MAX_CHARACTERS_IN_A_TURN = 500_000;
/** The working set is estimated from about a thousand posts, whatever the cache's size. */
const BYTES_PER_SAMPLING_STEP = 750_000;

/**
 * Rows as PostgreSQL gave them, kept as JSON outside the heap. A short post takes a fifth of what its objects
 * do, but is parsed at every read. It takes memory only as it is given rows, and gives all of it back once
 * objects have been enough for a while.
 */
export class PackedRows<Stored> {
  #ring: TextRing;
  /** Only while the ring is in use. */
  #workingSet: WorkingSet | undefined;
  #charactersInTurn = 0;

  /** `fitAsObjects` says whether the cache could hold so many rows without these. */
  constructor(
    private readonly maxBytes: number,
    private readonly fitAsObjects: (count: number) => boolean,
  ) {
    this.#ring = new TextRing(maxBytes);
  }

  get bytes(): number {
    return this.#ring.bytes;
  }

  /** For every read of the cache, wherever the row is found. */
  noteRead(id: number): void {
    if (this.#ring.isUnused) return;
    this.#workingSet ??= new WorkingSet(
      Math.ceil(this.maxBytes / BYTES_PER_SAMPLING_STEP),
      this.fitAsObjects,
    );
    if (this.#workingSet.note(id)) this.clear();
  }

  /** It may give nothing even for a row that it has. */
  get(id: number): Stored | undefined {
    const json = this.#charactersInTurn < MAX_CHARACTERS_IN_A_TURN ? this.#ring.get(id) : undefined;
    if (!json) return undefined;
    if (this.#charactersInTurn === 0) setImmediate(() => (this.#charactersInTurn = 0));
    this.#charactersInTurn += json.length;
    return JSON.parse(json) as Stored;
  }

  set(id: number, row: Stored): void {
    this.#ring.set(id, JSON.stringify(row));
  }

  delete(id: number): void {
    this.#ring.delete(id);
  }

  clear(): void {
    this.#ring = new TextRing(this.maxBytes);
    this.#workingSet = undefined;
  }
}
