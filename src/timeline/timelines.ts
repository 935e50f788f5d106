import { Counter, type Registry } from 'prom-client';
import { ApiError } from '../errors.js';
import type { Viewer } from '../graph/viewer.js';
import type { Head } from '../log/read.js';
import { pageSize, toPage, type Edge, type Page, type PageRequest } from '../paging/page.js';
import { liveCursor, readTimelineCursor, TimelineEdge } from './cursors.js';
import type { Item } from './hydration.js';
import type { Span } from './pull.js';
import { Reading, type ReadingParts } from './reading.js';
import { isShown } from './rule.js';

export interface TimelineRequest extends PageRequest {
  last?: number | null;
  before?: string | null;
}

export interface TimelinePage extends Page<Item> {
  liveCursor: string;
}

export const MAX_UNREAD = 1000;

/** Home timelines. */
export class Timelines {
  readonly #reads: Counter<'tier'>;

  constructor(
    private readonly parts: ReadingParts,
    registry: Registry,
  ) {
    this.#reads = new Counter({
      name: 'freshet_timeline_reads_total',
      help: 'Timeline reads, by the slowest tier that gave candidates: redis, partitions or history.',
      labelNames: ['tier'],
      registers: [registry],
    });
  }

  async page(viewer: Viewer, head: Head, request: TimelineRequest): Promise<TimelinePage> {
    const { first, last } = request;
    if (first != null && last != null) throw new ApiError('BAD_USER_INPUT', 'Give first or last, not both.');
    const after = request.after == null ? undefined : readTimelineCursor(request.after);
    const before = request.before == null ? undefined : readTimelineCursor(request.before);
    const isCatchingUp = last != null || (first == null && before !== undefined);
    const size = isCatchingUp ? pageSize(last, 'last') : pageSize(first);
    const span: Span = {
      afterId: before?.entryId ?? 0,
      upToId: after ? after.entryId - 1 : head.id,
      from: isCatchingUp ? 'oldest' : 'newest',
    };

    const reading = await Reading.open(this.parts, viewer, head, size + 1);
    const found = await reading.entries(span, size + 1);
    this.#count(reading);

    const chainStart = after?.chainStart ?? head;
    const edges = found.slice(0, size).map((node) => new TimelineEdge(node, chainStart));
    const hasMore = found.length > size;
    const hasAny = (rest: Span) => async () => (await reading.entries(rest, 1)).length > 0;
    const page = isCatchingUp
      ? toPage(edges.reverse(), hasAny({ afterId: 0, upToId: span.afterId, from: 'newest' }), hasMore)
      : toPage(
          edges,
          hasMore,
          after ? hasAny({ afterId: span.upToId, upToId: head.id, from: 'newest' }) : false,
        );
    return { edges: page.edges, pageInfo: page.pageInfo, liveCursor: liveCursor(chainStart) };
  }

  /** Others' items above an entry's id. */
  async unreadCount(viewer: Viewer, head: Head, afterId: number): Promise<number> {
    const reading = await Reading.open(this.parts, viewer, head, 1);
    const span = { afterId, upToId: head.id, from: 'newest' } as const;
    const unread = await reading.entries(span, MAX_UNREAD, (entry) => entry.actorId !== viewer.id);
    this.#count(reading);
    return unread.length;
  }

  /** One entry as the viewer's timeline has it, if it does. */
  async edge(viewer: Viewer, head: Head, entryId: number): Promise<Edge<Item> | null> {
    const [node] = await this.parts.hydration.items([entryId]);
    return node && isShown(viewer, node) ? new TimelineEdge(node, head) : null;
  }

  #count({ tier }: Reading): void {
    if (tier) this.#reads.inc({ tier });
  }
}
