import { backOff } from './backoff.js';
import { isTransient, toFreshetError, type FreshetError } from './errors.js';
import { Loaded } from './loaded.js';
import { operationsFor, type Page, type TimelineEvent } from './operations.js';
import { resolveOptions } from './options.js';
import { Socket } from './socket.js';
import type { LiveTimeline, TimelineOptions, TimelineSnapshot } from './types.js';

/** A connection that lasted this long was sound, so the next wait is short again. */
const SOUND_CONNECTION_MS = 5000;
/** A reset reads as much as was loaded, so that the reader keeps their place, but no more than this. */
const MAX_RELOAD_PAGES = 10;

type Status = TimelineSnapshot<unknown, unknown>['status'];

export class Timeline<Post, Reposter> implements LiveTimeline<Post, Reposter> {
  readonly #options: ReturnType<typeof resolveOptions>;
  readonly #operations: ReturnType<typeof operationsFor>;
  readonly #listeners = new Set<(snapshot: TimelineSnapshot<Post, Reposter>) => void>();
  #snapshot: TimelineSnapshot<Post, Reposter> = { status: 'paused', items: [], hasOlder: false, error: null };
  #loaded = new Loaded<Post, Reposter>();
  /** The place in the stream that the items reflect. Null if they must be read afresh. */
  #cursor: string | null = null;
  #running: AbortController | undefined;
  #socket: Socket | undefined;
  #loadingOlder: Promise<void> | undefined;
  /** The events since an older page was asked for. A reset drops the list, which voids that page. */
  #meanwhile: TimelineEvent<Post, Reposter>[] | undefined;

  constructor(options: TimelineOptions) {
    this.#options = resolveOptions(options);
    this.#operations = operationsFor(options);
    this.resume();
  }

  getSnapshot = () => this.#snapshot;

  subscribe = (listener: (snapshot: TimelineSnapshot<Post, Reposter>) => void) => {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  };

  loadOlder = () =>
    (this.#loadingOlder ??= this.#loadOlder().finally(() => (this.#loadingOlder = undefined)));

  updatePost = (fields: Partial<Post> & { id: string }) => this.#show(this.#loaded.withPost(fields));

  pause = () => this.#stop('paused');

  close = () => this.#stop('closed');

  resume = () => {
    if (['connecting', 'live', 'closed'].includes(this.#snapshot.status)) return;
    this.#running?.abort();
    this.#socket?.close();
    const { signal } = (this.#running = new AbortController());
    this.#publish('connecting');
    void this.#stayConnected(signal);
  };

  #stop(status: Status, error: FreshetError | null = null): void {
    if (this.#snapshot.status === 'closed') return;
    this.#running?.abort();
    this.#socket?.close();
    this.#publish(status, error);
  }

  async #stayConnected(signal: AbortSignal): Promise<void> {
    for (let failures = 0; !signal.aborted; failures++) {
      const startedAtMs = Date.now();
      const error = await this.#connectAndFollow(signal).then(() => null, toFreshetError);
      if (!error || signal.aborted) return;
      this.#socket?.close();
      if (!isTransient(error)) return this.#stop('failed', error);
      if (this.#snapshot.status === 'live' && Date.now() - startedAtMs > SOUND_CONNECTION_MS) failures = 0;
      this.#publish('reconnecting', error);
      await backOff(failures, 1000 * (error.retryAfterSeconds ?? 0), signal);
    }
  }

  /** Rejects when the connection fails. */
  async #connectAndFollow(signal: AbortSignal): Promise<void> {
    const { url, getToken, webSocketImpl } = this.#options;
    const token = await getToken();
    if (signal.aborted) return;
    const socket = (this.#socket = new Socket(url, token, webSocketImpl));
    await socket.connected;

    // No events flow during a reload. Its liveCursor replays them, so none is lost or applied too early.
    while (!signal.aborted) {
      if (this.#cursor === null) {
        const { loaded, cursor } = await this.#reload(socket);
        if (signal.aborted) return;
        [this.#loaded, this.#cursor] = [loaded, cursor];
      }
      this.#publish('live');
      await socket.stream<{ timelineEvents: TimelineEvent<Post, Reposter> }>(
        this.#operations.events,
        { after: this.#cursor },
        ({ timelineEvents }) => {
          this.#apply(timelineEvents);
          return this.#cursor !== null;
        },
      );
    }
  }

  async #reload(socket: Socket) {
    const wanted = Math.min(this.#loaded.items.length, MAX_RELOAD_PAGES * this.#options.pageSize);
    const first = await this.#readPage(socket);
    let loaded = new Loaded<Post, Reposter>().withPage(first);
    while (loaded.end && loaded.items.length < wanted) {
      loaded = loaded.withPage(await this.#readPage(socket, loaded.end.cursor));
    }
    return { loaded, cursor: first.liveCursor };
  }

  #apply(event: TimelineEvent<Post, Reposter>): void {
    if (event.__typename === 'TimelineReset') {
      this.#cursor = null;
      this.#meanwhile = undefined;
    } else {
      this.#cursor = event.cursor;
      this.#meanwhile?.push(event);
      this.#show(this.#loaded.withEvent(event));
    }
  }

  async #loadOlder(): Promise<void> {
    while (!this.#running?.signal.aborted) {
      const socket = this.#socket;
      if (this.#snapshot.status !== 'live' || this.#cursor === null || !socket || socket.isClosed) {
        await this.#nextSnapshot();
        continue;
      }
      if (!this.#loaded.end) return;
      const meanwhile: TimelineEvent<Post, Reposter>[] = (this.#meanwhile = []);
      try {
        const page = await this.#readPage(socket, this.#loaded.end.cursor);
        // The page may have been read before events that overtook it, so they are applied again.
        if (this.#meanwhile === meanwhile) {
          return this.#show(
            meanwhile.reduce((all, event) => all.withEvent(event), this.#loaded.withPage(page)),
          );
        }
      } catch (error) {
        if (!socket.isClosed) throw error;
      } finally {
        this.#meanwhile = undefined;
      }
    }
  }

  async #readPage(socket: Socket, after?: string): Promise<Page<Post, Reposter>> {
    const variables = { first: this.#options.pageSize, after };
    return (await socket.request<{ timeline: Page<Post, Reposter> }>(this.#operations.page, variables))
      .timeline;
  }

  #nextSnapshot(): Promise<void> {
    return new Promise((resolve) => {
      const unsubscribe = this.subscribe(() => {
        unsubscribe();
        resolve();
      });
    });
  }

  #show(loaded: Loaded<Post, Reposter>): void {
    if (loaded === this.#loaded) return;
    this.#loaded = loaded;
    this.#publish(this.#snapshot.status, this.#snapshot.error);
  }

  #publish(status: Status, error: FreshetError | null = null): void {
    this.#snapshot = { status, items: this.#loaded.items, hasOlder: this.#loaded.end !== null, error };
    for (const listener of [...this.#listeners]) {
      try {
        listener(this.#snapshot);
      } catch (thrown) {
        // It stays an uncaught error, but does not break the stream or the other listeners.
        queueMicrotask(() => {
          throw thrown;
        });
      }
    }
  }
}
