import { slotOf } from './id-hash.js';

const PERIOD_MS = 10 * 60_000;

/** Estimates how many different ids are read in ten minutes, to tell a cache when it has no need of more room. */
export class WorkingSet {
  /** Null once the ids of this period are too many. */
  #sample: Set<number> | null = new Set();
  #endsAt = performance.now() + PERIOD_MS;

  /** One id in `idsPerSample` is counted, and stands for the rest. */
  constructor(
    private readonly idsPerSample: number,
    private readonly isRoomFor: (count: number) => boolean,
  ) {}

  /** True if this read ends a period in which there was room for all that was read. */
  note(id: number): boolean {
    if (slotOf(id, this.idsPerSample) !== 0) return false;
    if (this.#sample && !this.isRoomFor(this.idsPerSample * this.#sample.add(id).size)) this.#sample = null;
    if (performance.now() < this.#endsAt) return false;
    const hadRoom = this.#sample !== null;
    this.#sample = new Set();
    this.#endsAt = performance.now() + PERIOD_MS;
    return hadRoom;
  }
}
