import { hashOf, slotOf } from './id-hash.js';

/**
 * Remembers roughly which ids came lately, in four bytes each. A full cache asks it, so that a row which is read only
 * once pushes out none that is read often. It may forget an id, or take one for another.
 */
export class Doorkeeper {
  readonly #hashes: Uint32Array;

  constructor(capacity: number) {
    this.#hashes = new Uint32Array(Math.ceil(capacity));
  }

  /** Says whether the id was noted before. */
  note(id: number): boolean {
    const hash = hashOf(id);
    const slot = slotOf(id, this.#hashes.length);
    const wasNoted = this.#hashes[slot] === hash;
    this.#hashes[slot] = hash;
    return wasNoted;
  }
}
