import type { Core } from '../core.js';
import type { Viewer } from '../graph/viewer.js';
import type { Post } from '../posts/post.js';
import { allOf, andThen, type MaybeAsync } from '../runtime/maybe-async.js';
import type { User } from '../users/user.js';
import { idAtPlace, placeInTime, type Bookmark } from './bookmarks.js';
import type { Lineup } from './pool/lineup.js';
import { Round } from './round.js';
import type { Sieve } from './seen/sieves.js';

/** Part of a chain: a whole ranking or, with `aboveId`, the newer posts of a lineup that is newest first. */
export interface Stretch {
  lineup: Lineup;
  aboveId?: number;
}

export interface Route {
  /** In order. A later stretch is fetched only if a walk gets that far. */
  stretches(): AsyncIterable<Stretch>;
  start: Bookmark;
  authorLimit: number;
}

export interface Step {
  post: Post;
  bookmark: Bookmark;
}

const MAX_BATCH = 2000;

const isRecommendable = (author: User | null) =>
  author !== null && author.isRecommendable && !author.isPrivate;

/** Decides what one viewer may be recommended, by the present state: pools and rankings can be behind it. */
export class Walker {
  /** Authors found to be barred, private or gone, whose other posts need not be loaded. */
  readonly #barredIds = new Set<number>();

  constructor(
    private readonly core: Pick<Core, 'users' | 'posts'>,
    private readonly viewer: Viewer,
  ) {}

  /** The next `wanted` posts. It gives fewer only if the route has no more. */
  async walk(route: Route, wanted: number, sieveFor: (lineup: Lineup) => Sieve): Promise<Step[]> {
    const steps: Step[] = [];
    for (;;) {
      const round = new Round(steps.at(-1)?.bookmark ?? route.start, route.authorLimit);
      for await (const stretch of route.stretches()) {
        steps.push(...(await this.#cross(stretch, sieveFor(stretch.lineup), round, wanted - steps.length)));
        if (steps.length === wanted) return steps;
      }
      // With nobody else left, those who were held back get another turn.
      if (!round.hasHeldBack) return steps;
    }
  }

  /** Null if the post may not be recommended to the viewer, leaving aside whether they have seen it. */
  post(id: number): MaybeAsync<Post | null> {
    return andThen(this.core.posts.get(id), (post) =>
      post && post.weight > 0 && isRecommendable(post.author) && this.#admits(post.authorId) ? post : null,
    );
  }

  async #cross({ lineup, aboveId }: Stretch, sieve: Sieve, round: Round, wanted: number): Promise<Step[]> {
    const isRanking = aboveId === undefined;
    const placeAt = (index: number) => (isRanking ? index : placeInTime(lineup.idAt(index)));
    const end = isRanking ? lineup.length : lineup.countAbove(aboveId);
    let index = isRanking ? round.firstPlace : lineup.countAbove(idAtPlace(round.firstPlace));

    const steps: Step[] = [];
    for (let count = wanted; index < end; count = Math.min(2 * count, MAX_BATCH)) {
      const batch: number[] = [];
      for (; batch.length < count && (index = sieve.next(index)) < end; index++) {
        const authorId = lineup.authorAt(index);
        if (round.isDue(placeAt(index), authorId) && this.#admits(authorId)) batch.push(index);
      }
      if (batch.length === 0) break;

      const unseen = await sieve.confirm(batch);
      const posts = await allOf(unseen.map((at) => this.#postBy(lineup.idAt(at), lineup.authorAt(at))));
      for (const [n, at] of unseen.entries()) {
        const post = posts[n];
        const bookmark = post && round.offer(placeAt(at), post.authorId);
        if (bookmark && steps.push({ post, bookmark }) === wanted) return steps;
      }
    }
    return steps;
  }

  #postBy(id: number, authorId: number): MaybeAsync<Post | null> {
    return andThen(this.core.users.get(authorId), (author) => {
      if (!isRecommendable(author)) this.#barredIds.add(authorId);
      return this.#barredIds.has(authorId) ? null : this.post(id);
    });
  }

  #admits(authorId: number): boolean {
    const { viewer } = this;
    return (
      authorId !== viewer.id &&
      !this.#barredIds.has(authorId) &&
      !viewer.mutes(authorId) &&
      !viewer.hasBlockWith(authorId)
    );
  }
}
