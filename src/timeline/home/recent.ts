import { isEntry, type EntryEvent } from '../../log/events.js';
import type { Head } from '../../log/read.js';
import type { Tail } from '../../log/tail.js';

const MAX_PULLED_AUTHORS = 200_000;

/** The end of the log as this node has tailed it, by actor. It spares most reads any query for what is new. */
export class RecentEntries {
  /** Each actor's entry ids, oldest first. A pulled entry's id is negated. */
  readonly #byActor = new Map<number, number[]>();
  /** A ring of the actors of the kept entries, in the log's order. */
  readonly #actors: Int32Array;
  #added = 0;
  #floorId = 0;

  #lastPulled = new Map<number, number>();
  #pulledFloorId = 0;

  constructor(tail: Tail, capacity: number) {
    this.#actors = new Int32Array(capacity);
    this.#restart(tail.head);
    tail.listen({
      onEvents: (events) => events.forEach((event) => isEntry(event) && this.#add(event)),
      onBreak: (head) => this.#restart(head),
    });
  }

  /** Every entry above this id is kept, apart from imported ones. */
  get floorId(): number {
    return this.#floorId;
  }

  /** The kept entries of some actors: the pulled ones after one id, and the pushed ones after another. */
  since(actorIds: readonly number[], pulledAfterId: number, pushedAfterId: number): number[] {
    const ids = [];
    // Lists of ids come in several of V8's forms, and then `for of` makes an object at every step.
    for (let place = 0; place < actorIds.length; place++) {
      const kept = this.#byActor.get(actorIds[place] as number);
      if (!kept) continue;
      for (let index = kept.length - 1; index >= 0; index--) {
        const stamped = kept[index] as number;
        if (Math.abs(stamped) <= pulledAfterId) break;
        if (stamped < 0 || stamped > pushedAfterId) ids.push(Math.abs(stamped));
      }
    }
    return ids;
  }

  countBy(actorId: number): number {
    return this.#byActor.get(actorId)?.length ?? 0;
  }

  /** Those of the actors with a pulled entry after an id, and their last. Null if that is too long ago to know. */
  pulledSince(actorIds: readonly number[], afterId: number): { authorId: number; lastId: number }[] | null {
    if (afterId < this.#pulledFloorId) return null;
    return actorIds.flatMap((authorId) => {
      const lastId = this.#lastPulled.get(authorId) ?? 0;
      return lastId > afterId ? [{ authorId, lastId }] : [];
    });
  }

  #add({ id, actorId, prevPulledId }: EntryEvent): void {
    const isPulled = prevPulledId !== null;
    if (isPulled) this.#notePulled(actorId, id);
    if (this.#actors.length === 0) {
      this.#floorId = id;
      return;
    }
    const slot = this.#added % this.#actors.length;
    if (this.#added++ >= this.#actors.length) this.#dropOldestOf(this.#actors[slot] as number);
    this.#actors[slot] = actorId;

    const kept = this.#byActor.get(actorId);
    if (kept) kept.push(isPulled ? -id : id);
    else this.#byActor.set(actorId, [isPulled ? -id : id]);
  }

  #dropOldestOf(actorId: number): void {
    const kept = this.#byActor.get(actorId) ?? [];
    this.#floorId = Math.abs(kept.shift() ?? this.#floorId);
    if (kept.length === 0) this.#byActor.delete(actorId);
  }

  #notePulled(authorId: number, id: number): void {
    this.#lastPulled.set(authorId, id);
    if (this.#lastPulled.size <= MAX_PULLED_AUTHORS) return;
    const medianId = Float64Array.from(this.#lastPulled.values()).sort()[MAX_PULLED_AUTHORS / 2] as number;
    this.#lastPulled = new Map([...this.#lastPulled].filter(([, lastId]) => lastId > medianId));
    this.#pulledFloorId = medianId;
  }

  #restart(head: Head): void {
    this.#byActor.clear();
    this.#lastPulled.clear();
    this.#added = 0;
    this.#floorId = this.#pulledFloorId = head.id;
  }
}
