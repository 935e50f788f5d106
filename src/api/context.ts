import { ApiError } from '../errors.js';
import type { Viewer } from '../graph/viewer.js';
import type { Head } from '../log/read.js';
import { refusalError } from '../log/refusals.js';
import type { Flag } from '../posts/viewer-flags.js';
import { andThen, type MaybeAsync } from '../runtime/maybe-async.js';
import type { Meter } from '../runtime/meter.js';
import { traced } from '../runtime/traces.js';
import type { Services } from '../services.js';
import type { User } from '../users/user.js';

/** Who a verified token says is calling. */
export interface Caller {
  subject: string;
  isAdmin: boolean;
  /** The host's backend, acting as this user. */
  isBackend?: boolean;
  isReadOnly?: boolean;
}

/** Whether a viewer has done something to a post. */
export interface AskedFlag {
  flag: Flag;
  postId: number;
  isSet: boolean;
}

/** One operation. Resolvers can learn who is calling only through `caller` and `hasFlag`, which note that they did. */
export class Context {
  /** While this is false, the result is the same for every caller who has the `askedFlags`, and they may share it. */
  dependsOnViewer = false;
  /** Kept only for a live event. */
  askedFlags: AskedFlag[] | undefined;
  readonly #caller: Caller | null;
  #user: MaybeAsync<User | null> | undefined;
  #viewer: MaybeAsync<Viewer> | undefined;

  constructor(
    readonly services: Services,
    caller: Caller | null,
    /** Reads ignore entries above it. */
    public head: Head,
    readonly meter: Meter,
  ) {
    this.#caller = caller;
  }

  get caller(): Caller | null {
    this.dependsOnViewer = true;
    return this.#caller;
  }

  /** Whether the host's own backend is calling, as an admin or for a user. */
  get isHost(): boolean {
    return Boolean(this.caller?.isAdmin || this.caller?.isBackend);
  }

  /** Null without a token, or if its subject has no user. */
  user(): MaybeAsync<User | null> {
    this.dependsOnViewer = true;
    return this.#findUser();
  }

  hasFlag(flag: Flag, postId: number): boolean | PromiseLike<boolean> {
    const me = this.#findUser();
    if (me instanceof Promise) return me.then((user) => this.#flagOf(user, flag, postId));
    return this.#flagOf(me, flag, postId);
  }

  /** A stranger, if there is no user. */
  viewer(): MaybeAsync<Viewer> {
    return (this.#viewer ??= andThen(this.user(), (user) => this.services.viewers.of(user)));
  }

  requireCaller(): Caller {
    if (this.caller) return this.caller;
    throw new ApiError('UNAUTHENTICATED', 'This needs a token, sent as "Authorization: Bearer <token>".');
  }

  requireAdmin(): void {
    if (!this.requireCaller().isAdmin) {
      throw new ApiError(
        'FORBIDDEN',
        'This needs a token with the scope freshet:admin, or with the claim that FRESHET_JWT_ADMIN_CLAIM names.',
      );
    }
  }

  async requireUser(): Promise<User> {
    const { isAdmin } = this.requireCaller();
    const user = await this.user();
    // A write often comes next, and the lookup may have outlasted its caller.
    this.meter.check();
    if (user) return user;
    if (!isAdmin) throw refusalError('no_actor');
    throw new ApiError(
      'UNAUTHENTICATED',
      "This acts as a user, and the admin token's subject has none. Send that user's own token.",
    );
  }

  async requireViewer(): Promise<Viewer> {
    await this.requireUser();
    return this.viewer();
  }

  /** Waits for a write, and then passes the barrier again, so that the rest of the operation sees it. */
  async commit<Result>(write: Promise<Result>): Promise<Result> {
    const result = await traced('write', () => write);
    this.head = await traced('barrier', () => this.services.tail.barrier());
    this.#user = this.#viewer = undefined;
    return result;
  }

  #flagOf(user: User | null, flag: Flag, postId: number): boolean | PromiseLike<boolean> {
    const answer = !!user && this.services.viewerFlags.has(flag, user.id, postId);
    const { askedFlags } = this;
    if (!askedFlags) return answer;
    const note = (isSet: boolean) => (askedFlags.push({ flag, postId, isSet }), isSet);
    return answer ? answer.then(note) : note(false);
  }

  #findUser(): MaybeAsync<User | null> {
    if (!this.#caller || this.#user !== undefined) return this.#user ?? null;
    const user = (this.#user = this.services.users.byExternalId(this.#caller.subject));
    if (user instanceof Promise) {
      // Once it is here, a page's fields need not wait for it one by one. A failure is the caller's to report.
      user.then((found) => this.#user === user && (this.#user = found)).catch(() => undefined);
    }
    return user;
  }
}
