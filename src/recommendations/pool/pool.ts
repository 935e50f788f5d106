import { SingleFlight } from '../../runtime/single-flight.js';
import type { Candidates, Snapshot } from './candidates.js';
import type { Lineup } from './lineup.js';
import { bestFirst, isCandidate, isDepleted, Members, type Change } from './members.js';
import type { SharedPool } from './shared-pool.js';

/** A pool at its mark: `fresh`, then `members`. Some of `members` may have stopped being candidates. */
export interface PoolState extends Snapshot {
  /** Under RECENT, changes that `members` does not have yet. */
  waiting: ReadonlyMap<number, Change>;
  /** The new posts among them, newest first. */
  fresh: Lineup;
}

/** Changes wait until they come to this share of the pool, since merging copies it and voids what sieves know. */
const MAX_WAITING_SHARE = 0.02;

const NOTHING = Members.from([], 0, false).lineup;

const settled = ({ mark, members }: Snapshot): PoolState => ({
  mark,
  members,
  waiting: new Map(),
  fresh: NOTHING,
});

/** This node's copy of a pool, which reads walk. It catches up when it is read, and does nothing otherwise. */
export class Pool {
  #state: PoolState | undefined;
  readonly #advancing = new SingleFlight<PoolState>();

  constructor(
    private readonly candidates: Candidates,
    private readonly shared: SharedPool,
  ) {}

  /** With every event up to a position that the caller has read. */
  async at(logId: number): Promise<PoolState> {
    if (this.#state && this.#state.mark.logId >= logId) return this.#state;
    const state = await this.latest();
    // That may have joined an advance that began too early. The next one cannot have.
    return state.mark.logId >= logId ? state : this.latest();
  }

  latest(): Promise<PoolState> {
    return this.#advancing.run('', async () => (this.#state = await this.#advance()));
  }

  async #advance(): Promise<PoolState> {
    const own = this.#state && (await this.#catchUp(this.#state));
    if (own) return own;
    const stored = await this.#fromRedis();
    if (stored) return stored;
    const rebuilt = await this.shared.rebuild();
    // A rebuild may be one that began before the caller's position, so it too must catch up.
    const shared = await (rebuilt ? this.#catchUp(settled(rebuilt)) : this.#fromRedis());
    return shared ?? settled(await this.candidates.scan());
  }

  async #fromRedis(): Promise<PoolState | null> {
    const snapshot = await this.shared.read();
    return snapshot && this.#catchUp(settled(snapshot));
  }

  async #catchUp(state: PoolState): Promise<PoolState | null> {
    const { order, size } = this.candidates;
    const delta = await this.candidates.since(state.mark);
    if (!delta) return null;
    const { mark, changes, erasedIds } = delta;
    let next = { ...state, mark };

    if (changes.length > 0 || erasedIds.length > 0) {
      const waiting = new Map(state.waiting);
      for (const change of changes) waiting.set(change.id, change);
      const { lineup } = state.members;
      const canWait =
        order === 'RECENT' &&
        erasedIds.length === 0 &&
        waiting.size <= lineup.length * MAX_WAITING_SHARE &&
        changes.every(({ id, score }) => score === null || id > lineup.idAt(0));
      if (canWait) {
        const fresh = [...waiting.values()].filter(isCandidate).sort(bestFirst);
        next = { ...next, waiting, fresh: Members.from(fresh, fresh.length, false).lineup };
      } else {
        next = settled({ mark, members: state.members.with(waiting, new Set(erasedIds), size) });
      }
    }
    return isDepleted(next.members.lineup.length, size, next.members.isCut) ? null : next;
  }
}
