import type { Head } from '../log/read.js';
import {
  readRecentCursor,
  readTopCursor,
  recentCursor,
  START,
  topCursor,
  type Bookmark,
} from './bookmarks.js';
import type { Pools } from './pool/pools.js';
import type { Rankings } from './rankings.js';
import type { PoolKind, RecommendationsRequest } from './requests.js';
import { authorLimit } from './round.js';
import type { Route, Stretch } from './walk.js';

export interface NamedRoute extends Route {
  cursorAt(bookmark: Bookmark): string;
}

/** Which posts a request goes through, in which order, and from where. */
export async function routeFor(
  { pools, rankings }: { pools: Pools; rankings: Rankings },
  head: Head,
  request: Omit<RecommendationsRequest, 'first'>,
  pageSize: number,
): Promise<NamedRoute> {
  const { order, after } = request;
  const kind = request.kind ?? 'ALL';
  if (order === 'RECENT') {
    return {
      stretches: () => newest(pools, kind, head, 0),
      start: after == null ? START : readRecentCursor(after),
      authorLimit: Infinity,
      cursorAt: recentCursor,
    };
  }

  const cursor = after == null ? undefined : readTopCursor(after);
  const ranking = await (cursor ? rankings.named(cursor.rankingId, kind) : rankings.current(kind));
  return {
    // Posts that are too new for the ranking come after it, so nobody runs out while there are some.
    async *stretches() {
      yield { lineup: ranking.lineup };
      if (head.id > ranking.logId) yield* newest(pools, kind, head, ranking.logId);
    },
    start: cursor?.bookmark ?? START,
    authorLimit: authorLimit(pageSize),
    cursorAt: (bookmark) => topCursor(ranking.id, bookmark),
  };
}

async function* newest(pools: Pools, kind: PoolKind, head: Head, aboveId: number): AsyncIterable<Stretch> {
  const { fresh, members } = await pools.get(kind, 'RECENT').at(head.id);
  yield { lineup: fresh, aboveId };
  yield { lineup: members.lineup, aboveId };
}
