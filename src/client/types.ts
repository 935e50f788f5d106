import type { FreshetError } from './errors.js';

export interface TimelineOptions {
  /** Such as https://feed.example.com/graphql. In a browser it may be relative. */
  url: string;
  /** Called before each connection, for a token of the same user. If it throws, the client tries again later. */
  getToken: () => string | Promise<string>;
  /** What to select on each Post besides its id, such as `text author { handle }`. */
  postFields: string;
  /** What to select on the User who reposted, besides the id. `handle` by default. */
  reposterFields?: string;
  /** 1 to 100, and 20 by default. */
  pageSize?: number;
  /** For a runtime without a global WebSocket, such as Node 20: the class from the `ws` package. */
  webSocketImpl?: unknown;
}

export interface TimelineItem<Post, Reposter> {
  readonly id: string;
  /** For markTimelineRead. */
  readonly cursor: string;
  readonly sortKey: string;
  readonly createdAt: string;
  readonly post: Post & { id: string };
  readonly repostedBy: (Reposter & { id: string }) | null;
}

/** Never changed in place. An item that did not change is the same object in the next snapshot. */
export interface TimelineSnapshot<Post, Reposter> {
  /** `failed` means that trying again would not help, as with a misspelt field. */
  readonly status: 'connecting' | 'live' | 'reconnecting' | 'paused' | 'failed' | 'closed';
  /** Newest first. */
  readonly items: readonly TimelineItem<Post, Reposter>[];
  readonly hasOlder: boolean;
  /** Why the status is `reconnecting` or `failed`. */
  readonly error: FreshetError | null;
}

/** The functions are bound, so `useSyncExternalStore(timeline.subscribe, timeline.getSnapshot)` works. */
export interface LiveTimeline<Post, Reposter> {
  getSnapshot: () => TimelineSnapshot<Post, Reposter>;
  /** Calls the listener after each change, until the function that it returns is called. */
  subscribe: (listener: (snapshot: TimelineSnapshot<Post, Reposter>) => void) => () => void;
  /**
   * Adds the next older page. It waits through a reconnection, does nothing once the timeline is paused,
   * failed or closed, and rejects if the server refuses. Calls that overlap share one page.
   */
  loadOlder: () => Promise<void>;
  /** Merges fields into a post wherever it shows. It is for likes and counts, which send no event. */
  updatePost: (fields: Partial<Post> & { id: string }) => void;
  /** Drops the connection, and keeps the items and the place in the stream. */
  pause: () => void;
  /** Connects again after a pause or a failure, or at once while waiting to reconnect, and catches up. */
  resume: () => void;
  /** For good. */
  close: () => void;
}
