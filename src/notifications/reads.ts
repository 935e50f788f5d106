import DataLoader from 'dataloader';
import { placeCursor, readPlace, type Place } from '../paging/cursors.js';
import { pageSize, toPage, type Edge, type Page, type PageRequest } from '../paging/page.js';
import { statement, type Postgres, type Statement } from '../postgres/postgres.js';
import type { NotificationKind } from './kinds.js';

export const CURSOR_KIND = 'notifications';
export const MAX_UNREAD_COUNT = 1000;

/** As its recipient may see it now. The position is in microseconds since 1970. */
export interface Notification extends Place {
  kind: NotificationKind;
  postId: number | null;
  reaction: string | null;
  groupId: number | null;
  /** What the host gave to `notify`. */
  type: string | null;
  data: unknown;
  /** The latest three, newest first. */
  actorIds: number[];
  actorCount: number;
  isRead: boolean;
}

export interface NotificationPage extends Page<Notification> {
  /** Null unless it was asked for. */
  unreadCount: number | null;
}

const PAGE = statement<{ nodes: Notification[]; unreadCount: number | null }>(
  'notifications.page',
  `SELECT to_json(ARRAY(SELECT freshet.notification_page($1, $2, $3, $4))) AS nodes,
     CASE WHEN $5 THEN freshet.count_unread_notifications($1, ${MAX_UNREAD_COUNT}) END AS "unreadCount"`,
);
const FIND = statement<{ key: number; value: Notification | null }>(
  'notifications.find',
  'SELECT key, freshet.find_notification(key) AS value FROM unnest($1::bigint[]) key',
);
const COUNT_UNREAD = statement<{ key: number; value: number }>(
  'notifications.countUnread',
  `SELECT key, freshet.count_unread_notifications(key, ${MAX_UNREAD_COUNT}) AS value FROM unnest($1::integer[]) key`,
);

/** Each read is one statement, which applies blocks, mutes, audiences and deletions as they stand. */
export class NotificationReads {
  readonly #byId: DataLoader<number, Notification | null | undefined>;
  readonly #unreadCounts: DataLoader<number, number | undefined>;

  constructor(private readonly postgres: Postgres) {
    this.#byId = batched(postgres, FIND);
    this.#unreadCounts = batched(postgres, COUNT_UNREAD);
  }

  /** A count that was read after the page could hold one that the page lacks, which its cursors would not mark. */
  async page(userId: number, request: PageRequest, isCounted: boolean): Promise<NotificationPage> {
    const size = pageSize(request.first);
    const after = readPlace(CURSOR_KIND, request.after);
    const [row] = await this.postgres.query(PAGE, [userId, after.position, after.id, size + 1, isCounted]);
    const { nodes = [], unreadCount = null } = row ?? {};
    const edges = nodes.slice(0, size).map(toEdge);
    return { ...toPage(edges, nodes.length > size, request.after != null), unreadCount };
  }

  /** Null if it is gone or hidden. The caller must know that it is the viewer's. */
  async edge(id: number): Promise<Edge<Notification> | null> {
    const notification = await this.#byId.load(id);
    return notification ? toEdge(notification) : null;
  }

  async unreadCount(userId: number): Promise<number> {
    return (await this.#unreadCounts.load(userId)) ?? 0;
  }
}

function toEdge(node: Notification): Edge<Notification> {
  return { cursor: placeCursor(CURSOR_KIND, node), node };
}

function batched<Value>(postgres: Postgres, read: Statement<{ key: number; value: Value }>) {
  return new DataLoader<number, Value | undefined>(
    async (keys) => {
      const rows = await postgres.query(read, [[...new Set(keys)]]);
      const values = new Map(rows.map(({ key, value }) => [key, value]));
      return keys.map((key) => values.get(key));
    },
    { cache: false, maxBatchSize: 200 },
  );
}
