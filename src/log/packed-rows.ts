import { MAX_TEXT_BYTES, TextRing } from '../runtime/text-ring.js';

/** Unpacking never waits, so nothing else would make a read of 100,000 rows let others in. */
const MAX_CHARACTERS_IN_A_TURN = 500_000;

/**
 * Rows as PostgreSQL gave them, kept as JSON outside the heap. A short post takes a fifth of what its objects
 * do, but is parsed at every read. It takes memory only as it is given rows.
 */
export class PackedRows<Stored> {
  #ring: TextRing | undefined;
  #charactersInTurn = 0;

  constructor(private readonly maxBytes: number) {}

  get bytes(): number {
    return this.#ring?.bytes ?? 0;
  }

  /** It may give nothing even for a row that it has. */
  get(id: number): Stored | undefined {
    const json = this.#charactersInTurn < MAX_CHARACTERS_IN_A_TURN ? this.#ring?.get(id) : undefined;
    if (!json) return undefined;
    if (this.#charactersInTurn === 0) setImmediate(() => (this.#charactersInTurn = 0));
    this.#charactersInTurn += json.length;
    return JSON.parse(json) as Stored;
  }

  set(id: number, row: Stored): void {
    const json = JSON.stringify(row);
    if (json.length <= MAX_TEXT_BYTES) this.#ring ??= new TextRing(this.maxBytes);
    this.#ring?.set(id, json);
  }

  delete(id: number): void {
    this.#ring?.delete(id);
  }

  clear(): void {
    this.#ring = undefined;
  }
}
