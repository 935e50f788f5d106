import { Lineup } from './lineup.js';

/** A post in a pool. Under RECENT its score is its id. */
export interface Member {
  id: number;
  authorId: number;
  score: number;
}

/** The present state of a post that something happened to. It has no score if it is not a candidate. */
export interface Change extends Omit<Member, 'score'> {
  score: number | null;
}

export const isCandidate = (change: Change): change is Member => change.score !== null;

export const bestFirst = (a: Member, b: Member) => b.score - a.score || b.id - a.id;

/** A pool that leaves candidates out is built again once it has lost this share of its size. */
const MAX_LOSS = 0.1;

export const isDepleted = (count: number, size: number, isCut: boolean) =>
  isCut && count < size * (1 - MAX_LOSS);

/** The contents of a pool, best first, in arrays that take 20 bytes a post. Immutable. */
export class Members {
  /** Keeps the first `maxLength` of some members that are best first. */
  static from(sorted: Iterable<Member>, maxLength: number, isCut: boolean): Members {
    const [ids, scores] = [new Float64Array(maxLength), new Float64Array(maxLength)];
    const authorIds = new Int32Array(maxLength);
    let length = 0;
    for (const { id, authorId, score } of sorted) {
      if (length === maxLength) {
        isCut = true;
        break;
      }
      ids[length] = id;
      authorIds[length] = authorId;
      scores[length++] = score;
    }
    const lineup = new Lineup(ids.subarray(0, length), authorIds.subarray(0, length));
    return new Members(lineup, scores, isCut);
  }

  private constructor(
    readonly lineup: Lineup,
    private readonly scores: Float64Array,
    /** There may be candidates below its last member. */
    readonly isCut: boolean,
  ) {}

  at(index: number): Member {
    const { lineup } = this;
    return { id: lineup.idAt(index), authorId: lineup.authorAt(index), score: this.scores[index] as number };
  }

  *[Symbol.iterator](): Iterator<Member> {
    for (let index = 0; index < this.lineup.length; index++) yield this.at(index);
  }

  /** The best `size` after some changes, which are by post. apply.lua does the same to the sorted set. */
  with(changes: ReadonlyMap<number, Change>, erasedIds: ReadonlySet<number>, size: number): Members {
    const { length } = this.lineup;
    // Below the cut, a post that changed would get ahead of better ones that did not.
    const floor = this.isCut && length > 0 ? this.at(length - 1).score : -Infinity;
    const added = [...changes.values()]
      .filter(isCandidate)
      .filter(({ score, authorId }) => score >= floor && !erasedIds.has(authorId))
      .sort(bestFirst);
    const stays = ({ id, authorId }: Member) => !changes.has(id) && !erasedIds.has(authorId);
    return Members.from(merge(this, stays, added), Math.min(size, length + added.length), this.isCut);
  }
}

function* merge(
  old: Iterable<Member>,
  stays: (member: Member) => boolean,
  added: Member[],
): Iterable<Member> {
  let index = 0;
  for (const member of old) {
    if (!stays(member)) continue;
    for (let next; (next = added[index]) && bestFirst(next, member) < 0; index++) yield next;
    yield member;
  }
  yield* added.slice(index);
}
