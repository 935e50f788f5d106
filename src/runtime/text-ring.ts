import { slotOf } from './id-hash.js';

/** The index has a place, of an id and a position, for every so many bytes of the ring. A short post takes 200. */
const BYTES_PER_PLACE = 160;
/** An id may stand in any of the places of its set, which fill one line of the processor's cache. */
const SET_NUMBERS = 2 * 4;
/** No id, and older than any position. */
const EMPTY = -Infinity;
const LENGTH_BYTES = 2;
/** A text that is read in the last quarter of its life is written again. */
const RENEWAL_AGE = 0.75;
/** The index is made in one go, which for a larger ring would hold up requests. */
const MAX_RING_BYTES = 2 ** 31;

export const MAX_TEXT_BYTES = 4096;

/** The ring takes its memory a segment at a time. No text lies across two. */
const MAX_SEGMENTS = 32;
const MIN_SEGMENT_BYTES = 2 * MAX_TEXT_BYTES;

/**
 * Short texts by id, outside the heap, where they take their own length and the garbage collector never visits them.
 * New ones overwrite the oldest, and it may forget any. It takes no memory until it keeps one.
 */
export class TextRing {
  readonly #segments: Buffer[] = [];
  readonly #segmentBytes: number;
  readonly #ringBytes: number;
  /** Ids and their positions. A position counts all the bytes that were ever written, so it tells a text's age. */
  #index = new Float64Array();
  readonly #indexLength: number;
  #end = 0;

  constructor(maxBytes: number) {
    const placeBytes = 2 * Float64Array.BYTES_PER_ELEMENT;
    const places = Math.min(maxBytes, MAX_RING_BYTES) / (BYTES_PER_PLACE + placeBytes);
    this.#indexLength = SET_NUMBERS * Math.ceil((2 * places) / SET_NUMBERS);
    const textBytes = places * BYTES_PER_PLACE;
    const segments = Math.min(Math.floor(textBytes / MIN_SEGMENT_BYTES) || 1, MAX_SEGMENTS);
    this.#segmentBytes = Math.ceil(textBytes / segments);
    this.#ringBytes = segments * this.#segmentBytes;
  }

  /** The memory that it has taken so far. */
  get bytes(): number {
    return this.#index.byteLength + this.#segments.length * this.#segmentBytes;
  }

  get isUnused(): boolean {
    return this.#end === 0;
  }

  get(id: number): string | undefined {
    if (this.isUnused) return undefined;
    const place = this.#placeOf(id);
    const position = this.#index[place + 1] as number;
    const age = (this.#end - position) / this.#ringBytes;
    if (this.#index[place] !== id || age > 1) return undefined;
    const segment = this.#segmentAt(position);
    const start = (position % segment.length) + LENGTH_BYTES;
    const text = segment.toString('utf8', start, start + segment.readUInt16LE(start - LENGTH_BYTES));
    if (age > RENEWAL_AGE) this.set(id, text);
    return text;
  }

  /** The text must have no lone surrogate. One that is too long is not kept. */
  set(id: number, text: string): void {
    const length = Buffer.byteLength(text);
    if (length > Math.min(MAX_TEXT_BYTES, this.#segmentBytes - LENGTH_BYTES)) return this.delete(id);
    if (this.isUnused) this.#index = new Float64Array(this.#indexLength).fill(EMPTY);
    const left = this.#segmentBytes - (this.#end % this.#segmentBytes);
    if (left < LENGTH_BYTES + length) this.#end += left;
    const segment = this.#segmentAt(this.#end);
    segment.write(text, segment.writeUInt16LE(length, this.#end % segment.length));

    const place = this.#placeOf(id);
    this.#index[place] = id;
    this.#index[place + 1] = this.#end;
    this.#end += LENGTH_BYTES + length;
  }

  delete(id: number): void {
    if (this.isUnused) return;
    const place = this.#placeOf(id);
    if (this.#index[place] === id) this.#index.fill(EMPTY, place, place + 2);
  }

  #segmentAt(position: number): Buffer {
    const number = Math.floor((position % this.#ringBytes) / this.#segmentBytes);
    return (this.#segments[number] ??= Buffer.allocUnsafeSlow(this.#segmentBytes));
  }

  /** The id's own place if it has one, and else the oldest of its set. */
  #placeOf(id: number): number {
    const index = this.#index;
    const first = SET_NUMBERS * slotOf(id, index.length / SET_NUMBERS);
    let oldest = first;
    for (let place = first; place < first + SET_NUMBERS; place += 2) {
      if (index[place] === id) return place;
      if ((index[place + 1] as number) < (index[oldest + 1] as number)) oldest = place;
    }
    return oldest;
  }
}
