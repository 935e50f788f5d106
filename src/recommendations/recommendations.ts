import type { Core } from '../core.js';
import { ApiError } from '../errors.js';
import type { Viewer } from '../graph/viewer.js';
import { callerKey, checkInput } from '../input.js';
import type { Head } from '../log/read.js';
import { pageSize, toPage, type Page } from '../paging/page.js';
import type { Post } from '../posts/post.js';
import { keys } from '../redis/keys.js';
import { startLoop, type Loop } from '../runtime/loop.js';
import { allOf } from '../runtime/maybe-async.js';
import type { ErasureStep } from '../users/eraser.js';
import { Pools } from './pool/pools.js';
import { expireRankings, Rankings } from './rankings.js';
import { MAX_MARKED, type RecommendationsRequest, type TakeRequest } from './requests.js';
import { routeFor } from './routes.js';
import { BloomFilter } from './seen/bloom.js';
import { Histories } from './seen/histories.js';
import { Sieves } from './seen/sieves.js';
import { VIEW_ERASURE, Views } from './seen/views.js';
import { Walker, type Route, type Step } from './walk.js';

const POOLS_INTERVAL_MS = 1000;
const EXPIRY_INTERVAL_MS = 60_000;
/** Each attempt offers twice as many candidates as the one before, up to this many. */
const MAX_CANDIDATES = 5000;
const MAX_ATTEMPTS = 16;

/** All that this process remembers. It holds for one cache generation and one unbroken log. */
interface Caches {
  generation: string;
  pools: Pools;
  rankings: Rankings;
  histories: Histories;
  sieves: Sieves;
}

export class Recommendations {
  readonly erasure: ErasureStep[] = [...VIEW_ERASURE, (_, userId) => this.#eraseFilter(userId)];
  readonly #views: Views;
  #caches: Caches | undefined;

  constructor(private readonly core: Core) {
    this.#views = new Views(core.postgres);
    core.tail.listen({ onEvents: () => undefined, onBreak: () => (this.#caches = undefined) });
  }

  start(): Loop[] {
    const { config, logger, postgres, tail } = this.core;
    const pools = () =>
      startLoop({ name: 'recommendation pools', intervalMs: POOLS_INTERVAL_MS, logger }, async () => {
        if (this.#caches?.generation === tail.head.cacheGeneration) await this.#caches.pools.maintain();
      });
    const expiry = () =>
      startLoop({ name: 'recommendation expiry', intervalMs: EXPIRY_INTERVAL_MS, logger }, async () => {
        await expireRankings(postgres);
        return this.#views.expireTakes();
      });
    return [...(config.role === 'worker' ? [] : [pools()]), ...(config.role === 'api' ? [] : [expiry()])];
  }

  async page(viewer: Viewer, head: Head, request: RecommendationsRequest): Promise<Page<Post>> {
    const size = pageSize(request.first);
    const route = await routeFor(this.#current(), head, request, size);
    const steps = await this.#unseen(viewer, route, size + 1);
    const edges = steps
      .slice(0, size)
      .map(({ post, bookmark }) => ({ cursor: route.cursorAt(bookmark), node: post }));
    return toPage(edges, steps.length > size, request.after != null);
  }

  async take(
    viewer: Viewer,
    head: Head,
    request: TakeRequest,
  ): Promise<{ posts: Post[]; exhausted: boolean }> {
    const count = pageSize(request.count, 'count');
    const idempotencyKey = checkInput(callerKey.nullish(), request.idempotencyKey, 'idempotencyKey') ?? null;
    const asked = {
      count,
      idempotencyKey,
      request: `${count} ${request.kind ?? 'ALL'} ${request.order ?? 'TOP'}`,
    };
    const route = await routeFor(this.#current(), head, request, count);

    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const wanted = Math.min((count + 1) * 2 ** attempt, MAX_CANDIDATES);
      const candidateIds = (await this.#unseen(viewer, route, wanted)).map(({ post }) => post.id);
      const taken = await this.#views.take(viewer.id, {
        ...asked,
        candidateIds,
        isAll: candidateIds.length < wanted,
      });
      if (!taken) continue;
      // A repeated key gives the first call's ids, and some of those may since have been deleted or barred.
      const walker = new Walker(this.core, viewer);
      const posts = await allOf(taken.postIds.map((id) => walker.post(id)));
      return { posts: posts.filter((post) => post !== null), exhausted: taken.isExhausted };
    }
    throw new ApiError(
      'UNAVAILABLE',
      'Too many calls are taking recommendations for this user at once. Try again.',
    );
  }

  /** Returns how many of the posts the user had not seen before. */
  async markSeen(userId: number, postIds: number[]): Promise<number> {
    if (postIds.length > MAX_MARKED) {
      throw new ApiError(
        'BAD_USER_INPUT',
        `postIds must hold at most ${MAX_MARKED} ids, but holds ${postIds.length}.`,
      );
    }
    return this.#views.mark(userId, postIds);
  }

  async #unseen(viewer: Viewer, route: Route, wanted: number): Promise<Step[]> {
    const { histories, sieves } = this.#current();
    const history = await histories.of(viewer.id);
    const walker = new Walker(this.core, viewer);
    const steps = await walker.walk(route, wanted, (lineup) => sieves.quick(viewer.id, history, lineup));
    // A filter may skip an unseen post, so it is never the one to say that none is left.
    if (steps.length === wanted || !(history instanceof BloomFilter)) return steps;
    return walker.walk(route, wanted, (lineup) => sieves.exact(viewer.id, lineup));
  }

  #current(): Caches {
    const { config, postgres, redis, tail } = this.core;
    const generation = tail.head.cacheGeneration;
    if (this.#caches?.generation === generation) return this.#caches;
    const share = (part: number) => part * config.cacheMb * 2 ** 20;
    const pools = new Pools(this.core, generation);
    return (this.#caches = {
      generation,
      pools,
      rankings: new Rankings(postgres, pools, share(0.15)),
      histories: new Histories(this.#views, redis, generation, share(0.1)),
      sieves: new Sieves(this.#views, share(0.05)),
    });
  }

  /** If Redis is down now, the filter is never read again, and expires. */
  async #eraseFilter(userId: number): Promise<false> {
    const { redis, tail } = this.core;
    await redis.attempt((client) => client.del(keys.seenFilter(tail.head.cacheGeneration, userId)));
    return false;
  }
}
