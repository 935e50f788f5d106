import type { Bookmark } from './bookmarks.js';

/** The most posts that a TOP page takes from one author while there are others: a quarter, and never all. */
export const authorLimit = (pageSize: number) => (pageSize <= 2 ? 1 : Math.max(2, Math.ceil(pageSize / 4)));

/** One pass along a chain, in rising places, that takes at most `limit` posts from each author. */
export class Round {
  readonly #taken = new Map<number, number>();
  /** For each author who went over the limit, the place of the first post that has to wait. */
  readonly #held = new Map<number, number>();

  constructor(
    private readonly start: Bookmark,
    private readonly limit: number,
  ) {}

  get firstPlace(): number {
    return Math.min(this.start.next, ...this.start.behind.values());
  }

  get hasHeldBack(): boolean {
    return this.#held.size > 0;
  }

  isDue(place: number, authorId: number): boolean {
    return place >= (this.start.behind.get(authorId) ?? this.start.next) && !this.#held.has(authorId);
  }

  /** Takes a post that may be shown and returns the bookmark after it, or else holds it back and returns null. */
  offer(place: number, authorId: number): Bookmark | null {
    if (!this.isDue(place, authorId)) return null;
    const taken = this.#taken.get(authorId) ?? 0;
    if (taken >= this.limit) {
      this.#held.set(authorId, place);
      return null;
    }
    this.#taken.set(authorId, taken + 1);

    const next = Math.max(this.start.next, place + 1);
    const behind = new Map(this.#held);
    for (const [author, from] of this.start.behind) {
      if (!behind.has(author) && place + 1 < next) behind.set(author, Math.max(from, place + 1));
    }
    return { next, behind };
  }
}
