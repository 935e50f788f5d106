import { randomUUID } from 'node:crypto';
import { padded } from '../../paging/cursors.js';
import type { RedisCache } from '../../redis/cache.js';
import { keys } from '../../redis/keys.js';
import { Script } from '../../redis/script.js';
import type { Mark, Snapshot } from './candidates.js';
import { Members, type Change, type Member } from './members.js';

const IDLE_MS = 3_600_000;
const DRAFT_MS = 60_000;
/** Posts in one command, so that no command holds Redis for more than a few milliseconds. */
const RUN_LENGTH = 2500;

const READ = new Script<[label: Buffer, count: number, run: Buffer] | null>(
  new URL('read.lua', import.meta.url),
);
const APPLY = new Script<null>(new URL('apply.lua', import.meta.url));
const DRAFT = new Script<1>(new URL('draft.lua', import.meta.url));
const INSTALL = new Script<unknown>(new URL('install.lua', import.meta.url));

export interface Heading {
  label: string;
  mark: Mark;
  isCut: boolean;
  count: number;
}

/**
 * One pool in Redis. Its mark is in a label that is itself a member of the sorted set, so no eviction or rollback
 * can part the two. The reads give null if the pool is lost or Redis does not answer.
 */
export class SortedSet {
  readonly #key: string;

  constructor(
    private readonly redis: RedisCache,
    private readonly generation: string,
    private readonly name: string,
    private readonly size: number,
  ) {
    this.#key = keys.pool(generation, name, 'posts');
  }

  async heading(): Promise<Heading | null> {
    return (await this.#readRun(0, 0))?.heading ?? null;
  }

  /** Also null if the pool changed while it was being read. */
  async read(): Promise<(Snapshot & Heading) | null> {
    const members: Member[] = [];
    let heading: Heading | undefined;
    do {
      const run = await this.#readRun(members.length, RUN_LENGTH);
      heading ??= run?.heading;
      if (!run || run.heading.label !== heading?.label) return null;
      members.push(...run.members);
    } while (members.length < heading.count);
    return { ...heading, members: Members.from(members, members.length, heading.isCut) };
  }

  async write({ mark, members }: Snapshot): Promise<void> {
    const draft = keys.pool(this.generation, this.name, `draft:${randomUUID()}`);
    const { length } = members.lineup;
    for (let from = 0; from < length; from += RUN_LENGTH) {
      const pairs: (string | number)[] = [];
      for (let index = from; index < Math.min(from + RUN_LENGTH, length); index++) {
        const member = members.at(index);
        pairs.push(member.score, memberOf(member));
      }
      if (!(await this.redis.attempt((client) => DRAFT.run(client, [draft], [DRAFT_MS, ...pairs])))) return;
    }
    const label = Number(members.isCut) + labelEnd(mark);
    await this.redis.attempt((client) => INSTALL.run(client, [this.#key, draft], [length, label, IDLE_MS]));
  }

  /** Does nothing if the pool no longer has that heading. */
  async apply(from: Heading, mark: Mark, changes: Change[]): Promise<void> {
    const pairs = changes.flatMap((change) => [memberOf(change), change.score ?? '']);
    await this.redis.attempt((client) =>
      APPLY.run(client, [this.#key], [from.label, labelEnd(mark), this.size, IDLE_MS, ...pairs]),
    );
  }

  async #readRun(from: number, length: number) {
    const reply = await this.redis.attempt((client) => READ.run(client, [this.#key], [from, length]));
    if (!reply) return undefined;
    const label = reply[0].toString();
    const [isCut, logId, countsVersion, formula = ''] = label.split('/');
    const mark = { logId: Number(logId), countsVersion: Number(countsVersion), formula };

    const numbers = reply[2].length > 0 ? reply[2].toString().split(/[ :]/) : [];
    const members: Member[] = [];
    for (let at = 0; at < numbers.length; at += 3) {
      members.push({
        id: Number(numbers[at]),
        authorId: Number(numbers[at + 1]),
        score: Number(numbers[at + 2]),
      });
    }
    return { heading: { label, mark, isCut: isCut === '1', count: reply[1] }, members };
  }
}

/** Redis orders equal scores by member, which the padding makes the order of ids. */
const memberOf = ({ id, authorId }: Change) => `${padded(id)}:${authorId}`;

/** Random at the end, so that a label is never used twice. */
const labelEnd = ({ logId, countsVersion, formula }: Mark) =>
  `/${logId}/${countsVersion}/${formula}/${randomUUID()}`;
