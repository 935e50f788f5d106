import { holds, withNestedIds } from './entities.js';
import { checkFields, checkPageSize } from './options.js';
import type { Socket } from './socket.js';
import type { Health, NotificationItem, NotificationsOptions, NotificationsSnapshot } from './types.js';
import { Repeater } from './waiting.js';
import { Watcher, type Shared } from './watcher.js';

/** Each change reads again as much as is loaded, so that has a limit. */
const MAX_LOADED = 500;
const MAX_PAGE_SIZE = 100;

const DEFAULT_FIELDS = 'actors { handle } post { text }';
const EVENTS = 'subscription FreshetNotificationEvents { notificationEvents { unreadCount } }';
const MARK_READ = `mutation FreshetMarkRead($cursor: String!) {
  markNotificationsRead(cursor: $cursor) { unreadCount }
}`;

const pageQuery = (fields: string) => `query FreshetNotifications($first: Int, $after: String) {
  notifications(first: $first, after: $after) {
    unreadCount
    pageInfo { hasNextPage }
    edges { cursor node { id kind reaction actorCount isRead updatedAt ${withNestedIds(fields)}
    } }
  }
}`;

interface Page<Chosen> {
  unreadCount: number;
  pageInfo: { hasNextPage: boolean };
  edges: { cursor: string; node: NotificationItem<Chosen> }[];
}

type View<Chosen> = Omit<NotificationsSnapshot<Chosen>, keyof Health>;

/**
 * Their stream does not replay, and does not say which were marked as read elsewhere. So an event only
 * prompts a new read, which is shared by a burst of them.
 */
export class Notifications<Chosen> extends Watcher<View<Chosen>> {
  data: View<Chosen> = { items: [], unreadCount: 0, hasOlder: false };
  readonly #query: string;
  readonly #pageSize: number;
  readonly #reading = new Repeater();
  #wanted: number;
  /** What `wanted` was for the last read. */
  #depth = 0;

  constructor(shared: Shared, { fields = DEFAULT_FIELDS, pageSize }: NotificationsOptions) {
    super(shared);
    this.#query = pageQuery(checkFields('fields', fields));
    this.#wanted = this.#pageSize = checkPageSize(pageSize);
  }

  invalidate = this.#reading.request;

  loadOlder = async (): Promise<void> => {
    if (!this.data.hasOlder) return;
    const wanted = (this.#wanted = Math.min(this.#depth + this.#pageSize, MAX_LOADED));
    this.#reading.request();
    while (this.isRunning && this.#depth < wanted) await this.nextChange();
  };

  markRead = async (): Promise<void> => {
    const cursor = this.data.items[0]?.cursor;
    if (cursor === undefined) return;
    await this.connection.request(MARK_READ, { cursor }, true);
    this.#reading.request();
  };

  async run(socket: Socket, signal: AbortSignal): Promise<void> {
    // The subscription goes first, so that no change falls between it and the first read.
    await Promise.all([
      socket.stream(EVENTS, {}, signal, this.#reading.request),
      this.#reading.run(signal, () => this.#read(socket, signal)),
    ]);
  }

  onEdit(postId: string): void {
    if (holds(this.data, postId)) this.#reading.request();
  }

  protected view() {
    return this.store.overlay.apply(this.data);
  }

  async #read(socket: Socket, signal: AbortSignal): Promise<void> {
    const wanted = this.#wanted;
    const held = new Map(this.data.items.map((item) => [JSON.stringify(item), item]));
    const items: NotificationItem<Chosen>[] = [];
    let page: Page<Chosen>;
    // A later page may count one that came after the first, which `markRead` would leave unread.
    let unreadCount: number | undefined;
    do {
      const variables = {
        first: Math.min(wanted - items.length, MAX_PAGE_SIZE),
        after: items.at(-1)?.cursor,
      };
      page = (await socket.request<{ notifications: Page<Chosen> }>(this.#query, variables)).notifications;
      unreadCount ??= page.unreadCount;
      for (const { cursor, node } of page.edges) {
        const item = { ...node, cursor };
        items.push(held.get(JSON.stringify(item)) ?? item);
      }
    } while (page.pageInfo.hasNextPage && items.length < wanted);
    if (signal.aborted) return;

    this.data = {
      items,
      unreadCount,
      hasOlder: page.pageInfo.hasNextPage && wanted < MAX_LOADED,
    };
    this.#depth = wanted;
    this.store.received(items);
    this.onStatus('live');
  }
}
