import { LRUCache } from 'lru-cache';
import { checkInput, text } from '../input.js';
import type { FeedEvent } from '../log/events.js';
import { ObjectCache } from '../log/object-cache.js';
import type { Tail } from '../log/tail.js';
import type { Postgres } from '../postgres/postgres.js';
import type { Replicas } from '../replicas/replicas.js';
import { batched, type Batched } from '../runtime/batched.js';
import { stringBytes } from '../runtime/heap-size.js';
import { andThen, type MaybeAsync } from '../runtime/maybe-async.js';
import { handleKey } from './handles.js';
import { bytesOf, loadSubjects, loadUsers, toUser, type StoredUser } from './stored.js';
import type { User } from './user.js';

const lookupText = text(1000);
const SUBJECT_BYTES = 110;

/** Reads users. A deleted one does not exist. */
export class Users {
  readonly #cache: ObjectCache<User, StoredUser>;
  readonly #dropListeners: ((user: User) => void)[] = [];
  readonly #idsBySubject: LRUCache<string, number>;
  readonly #findSubject: Batched<string, number | null>;

  constructor(
    private readonly postgres: Postgres,
    replicas: Replicas,
    tail: Tail,
    maxBytes: number,
  ) {
    this.#cache = new ObjectCache({
      maxBytes: 0.8 * maxBytes,
      bytesOf,
      load: (ids) => loadUsers(replicas, ids),
      toValue: toUser,
      onDrop: (user) => this.#dropListeners.forEach((listener) => listener(user)),
    });
    this.#idsBySubject = new LRUCache({
      maxSize: Math.ceil(0.2 * maxBytes),
      sizeCalculation: (_id, subject) => SUBJECT_BYTES + stringBytes(subject),
    });
    this.#findSubject = batched(500, async (subjects) => {
      const users = await this.#cache.loadBy(() => loadSubjects(replicas, [...new Set(subjects)]));
      const ids = new Map(users.map(({ externalId, id }) => [externalId, id]));
      return subjects.map((subject) => ids.get(subject) ?? null);
    });
    tail.listen({
      onEvents: (events) => events.forEach((event) => this.#invalidate(event)),
      onBreak: () => this.#cache.clear(),
    });
  }

  get(id: number): MaybeAsync<User | null> {
    return this.#cache.get(id);
  }

  getMany(ids: readonly number[]): MaybeAsync<(User | null)[]> {
    return this.#cache.getMany(ids);
  }

  isCached(user: User): boolean {
    return this.#cache.peek(user.id) === user;
  }

  /** Another cache that refers to cached users must let go of each one here, or it would hold them uncounted. */
  onDrop(listener: (user: User) => void): void {
    this.#dropListeners.push(listener);
  }

  byExternalId(externalId: string): MaybeAsync<User | null> {
    const id = this.#idsBySubject.get(externalId);
    if (id === undefined) return this.#findByExternalId(externalId);
    // The remembered id is only a guess: the account may have been deleted and made again.
    return andThen(this.get(id), (user) =>
      user?.externalId === externalId ? user : this.#findByExternalId(externalId),
    );
  }

  async byHandle(handle: string): Promise<User | null> {
    const row = await this.postgres.prisma.user.findUnique({
      where: { handleKey: handleKey(checkInput(lookupText, handle, 'handle')) },
      select: { id: true },
    });
    return row && this.get(row.id);
  }

  async #findByExternalId(externalId: string): Promise<User | null> {
    const id = await this.#findSubject(checkInput(lookupText, externalId, 'externalId'));
    if (id === null) return null;
    this.#idsBySubject.set(externalId, id);
    return this.get(id);
  }

  #invalidate(event: FeedEvent): void {
    for (const id of usersChangedBy(event)) this.#cache.invalidate(id);
  }
}

function usersChangedBy(event: FeedEvent): readonly number[] {
  switch (event.kind) {
    case 'profileChanged':
    case 'privacyChanged':
    case 'recommendableChanged':
    case 'erased':
      return [event.actorId];
    case 'relationsChanged':
      return event.viewerIds.concat(event.recountedIds);
    case 'historyChanged':
      return event.userIds;
    default:
      return [];
  }
}
