import { setTimeout as sleep } from 'node:timers/promises';
import type { RedisCache } from '../../redis/cache.js';
import { keys } from '../../redis/keys.js';
import { SingleFlight } from '../../runtime/single-flight.js';
import type { Candidates, Delta, Snapshot } from './candidates.js';
import { isDepleted } from './members.js';
import { SortedSet, type Heading } from './sorted-set.js';

const LEASE_MS = 15_000;
const LEASE_POLL_MS = 50;
/** One node updates the sorted set in this time, however many use the pool. */
const TURN_MS = 500;
const POSTS_READ_PER_MS = 50;
/** More changes than this would hold Redis too long in one script, so the pool is written anew, in parts. */
const MAX_APPLIED = 5000;

/** The copy of a pool that nodes share through Redis, so that only one of them has to read it from PostgreSQL. */
export class SharedPool {
  readonly #set: SortedSet;
  readonly #leaseKey: string;
  readonly #turnKey: string;
  readonly #rebuilding = new SingleFlight<Snapshot | null>();

  constructor(
    private readonly redis: RedisCache,
    generation: string,
    private readonly candidates: Candidates,
  ) {
    const { kind, order, size } = candidates;
    const name = `${kind}:${order}:${size}`;
    this.#set = new SortedSet(redis, generation, name, size);
    this.#leaseKey = keys.lease(generation, `pool:${name}`);
    this.#turnKey = keys.lease(generation, `pool:${name}:turn`);
  }

  /** It may be behind the database, as its mark says. */
  async read(): Promise<Snapshot | null> {
    // A read takes many commands, and fails if the pool changes between two. Taking the turn stops further
    // updates, and the second try outlasts one that was under way.
    const turnMs = TURN_MS + Math.floor(this.candidates.size / POSTS_READ_PER_MS);
    await this.redis.attempt((client) => client.set(this.#turnKey, 1, 'PX', turnMs));
    return (await this.#set.read()) ?? this.#set.read();
  }

  /** Null if Redis does not answer, or once another node's rebuild has ended. */
  rebuild(): Promise<Snapshot | null> {
    return this.#rebuilding.run('', async () => {
      const lease = await this.redis.attempt((client) => client.set(this.#leaseKey, 1, 'PX', LEASE_MS, 'NX'));
      if (lease === null) await this.#awaitRival();
      if (!lease) return null;
      try {
        const snapshot = await this.candidates.scan();
        await this.#set.write(snapshot);
        return snapshot;
      } finally {
        await this.redis.attempt((client) => client.del(this.#leaseKey));
      }
    });
  }

  /** Brings the sorted set up to date, or builds it again if it is lost. False if it is not this node's turn. */
  async follow(): Promise<boolean> {
    if (!(await this.redis.attempt((client) => client.set(this.#turnKey, 1, 'PX', TURN_MS, 'NX')))) {
      return false;
    }
    const heading = await this.#set.heading();
    const isUsable = heading && !isDepleted(heading.count, this.candidates.size, heading.isCut);
    const delta = isUsable && (await this.candidates.since(heading.mark));
    if (!delta) await this.rebuild();
    else if (delta.erasedIds.length > 0 || delta.changes.length > MAX_APPLIED) {
      await this.#rewrite(heading, delta);
    } else await this.#set.apply(heading, delta.mark, delta.changes);
    return this.redis.isUp;
  }

  /** Only a pass over the whole set can find an author's posts in it. */
  async #rewrite(heading: Heading, { mark, changes, erasedIds }: Delta): Promise<void> {
    const stored = await this.#set.read();
    if (stored?.label !== heading.label) return;
    const erased = new Set(erasedIds);
    const theirs = [...stored.members].filter(({ authorId }) => erased.has(authorId));
    const all = [...changes, ...theirs.map((member) => ({ ...member, score: null }))];
    if (all.length <= MAX_APPLIED) return this.#set.apply(heading, mark, all);
    const byId = new Map(changes.map((change) => [change.id, change]));
    await this.#set.write({ mark, members: stored.members.with(byId, erased, this.candidates.size) });
  }

  async #awaitRival(): Promise<void> {
    for (let waitedMs = 0; waitedMs < LEASE_MS; waitedMs += LEASE_POLL_MS) {
      await sleep(LEASE_POLL_MS);
      if (!(await this.redis.attempt((client) => client.exists(this.#leaseKey)))) return;
    }
  }
}
