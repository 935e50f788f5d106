import { maySeePost } from '../access/access.js';
import type { Feeds } from '../feeds/feeds.js';
import type { Viewer } from '../graph/viewer.js';
import type { Viewers } from '../graph/viewers.js';
import { isEntry, type FeedEvent } from '../log/events.js';
import { ObjectCache } from '../log/object-cache.js';
import type { Tail } from '../log/tail.js';
import type { Replicas } from '../replicas/replicas.js';
import { allOf, andThen, type MaybeAsync } from '../runtime/maybe-async.js';
import type { User } from '../users/user.js';
import type { Users } from '../users/users.js';
import { guardOfComment, guardOfGroupPost, isSameGuard } from './guards.js';
import { loadStored } from './load.js';
import type { Post, ReactionTotal } from './post.js';
import { isRepostRow, joined, memoBytesOf, toRow, type Guard, type PostRow, type RepostRow } from './rows.js';
import { hasCounts, type StoredRow } from './stored.js';

/** One read of a post in so many counts as a use of its author. A prime, so that it meets every place of a page. */
const READS_PER_AUTHOR_USE = 17;
/** The most of the cache that packed rows may take. It holds five times as many posts as the rest does. */
const PACKED_SHARE = 0.53;

/** Reads posts and reposts, which share one space of ids. A deleted or undone one does not exist. */
export class Posts {
  readonly #cache: ObjectCache<PostRow | RepostRow, StoredRow>;
  /** The cached rows that refer to their authors, by author. */
  readonly #joinedRows = new Map<number, Set<PostRow>>();
  #reads = 0;

  constructor(
    replicas: Replicas,
    tail: Tail,
    private readonly others: { users: Users; viewers: Viewers; feeds: Feeds },
    maxBytes: number,
  ) {
    this.#cache = new ObjectCache({
      maxBytes,
      packedShare: PACKED_SHARE,
      bytesOf: (row) => row.bytes,
      load: (ids) => loadStored(replicas, ids),
      toValue: toRow,
      onDrop: (row) => void (isRepostRow(row) || this.#unlist(row)),
    });
    others.users.onDrop((user) => this.#release(user));
    tail.listen({
      onEvents: (events) => events.forEach((event) => this.#invalidate(event)),
      onBreak: () => this.forgetAll(),
    });
  }

  rows(ids: readonly number[]): MaybeAsync<(PostRow | RepostRow | null)[]> {
    return this.#cache.getMany(ids);
  }

  isCached(id: number): boolean {
    return this.#cache.peek(id) !== undefined;
  }

  /** Without regard to who asks. Null if its author, or the post that it comments on, is deleted. */
  get(id: number): MaybeAsync<Post | null> {
    return andThen(this.#cache.get(id), (row) => (row && !isRepostRow(row) ? this.withAuthor(row) : null));
  }

  withAuthor(row: PostRow): MaybeAsync<Post | null> {
    const { redefinitions } = this.others.feeds;
    if (!row.isSelfGuarded && row.groupCheckedAt !== redefinitions) {
      return andThen(this.#guardOf(row), (guard) => guard && this.#guardedAnew(row, guard, redefinitions));
    }
    // A row has its author only while the users' cache does, so asking that cache is needed only to keep them there.
    if (row.post.author && ++this.#reads % READS_PER_AUTHOR_USE !== 0) return row.post as Post;
    return this.#guarded(row, row.post);
  }

  visible(viewer: Viewer, id: number): MaybeAsync<Post | null> {
    return andThen(this.get(id), (post) => (maySeePost(viewer, post) ? post : null));
  }

  visibleMany(viewer: Viewer, ids: readonly number[]): MaybeAsync<(Post | null)[]> {
    return allOf(ids.map((id) => this.visible(viewer, id)));
  }

  keptReactions(post: Post): readonly ReactionTotal[] | undefined {
    return this.#rowOf(post)?.reactions;
  }

  /** Caches totals that were read after `post` was. They go when it does, which is at any change of its counts. */
  keepReactions(post: Post, totals: readonly ReactionTotal[]): void {
    const row = this.#rowOf(post);
    if (!row) return;
    row.keepReactions(totals);
    this.#cache.measureAgain(row);
  }

  /** For counts, which change outside the log. */
  forget(id: number): void {
    this.#cache.invalidate(id);
  }

  /** Keeps the post if it has those counts already, as it does on the node that changed them. */
  forgetUnlessCounted(id: number, counts: readonly number[]): void {
    const row = this.#cache.peek(id);
    if (!row || isRepostRow(row) || !hasCounts(row.post, counts)) this.forget(id);
  }

  forgetAll(): void {
    this.#cache.clear();
  }

  #guardOf({ post }: PostRow): MaybeAsync<Guard | null> {
    const { feeds, viewers } = this.others;
    if (!post.isComment) return guardOfGroupPost(feeds, post);
    return andThen(this.get(post.threadId), (on) => on && guardOfComment(viewers, post.authorId, on));
  }

  /** A GROUP post's guard then holds until some group is closed or deleted. A comment's depends on more. */
  #guardedAnew(row: PostRow, guard: Guard, redefinitions: number): MaybeAsync<Post | null> {
    return andThen(this.#guarded(row, guard), (post) => {
      if (row.post === post && !post.isComment) row.groupCheckedAt = redefinitions;
      return post;
    });
  }

  #guarded(row: PostRow, guard: Guard): MaybeAsync<Post | null> {
    return andThen(this.others.users.get(row.authorId), (author) => {
      if (!author) return null;
      const isCurrent = row.post.author === author && isSameGuard(row.post, guard);
      return isCurrent ? (row.post as Post) : this.#join(row, author, guard);
    });
  }

  /** The row keeps the result only while both caches hold their part of it, since each counts only its own. */
  #join(row: PostRow, author: User, guard: Guard): Post {
    const post = joined(row.post, author, guard, this.#countMemo);
    if (this.#cache.peek(row.id) === row && this.others.users.isCached(author)) {
      // A read that waited for its author can bring an older guard than the row has by now.
      if (!isSameGuard(row.post, guard)) row.groupCheckedAt = -1;
      row.post = post;
      if (!this.#joinedRows.get(author.id)?.add(row)) this.#joinedRows.set(author.id, new Set([row]));
    }
    return post;
  }

  #release(author: User): void {
    for (const row of this.#joinedRows.get(author.id) ?? []) row.post = joined(row.post, null);
    this.#joinedRows.delete(author.id);
  }

  #unlist(row: PostRow): void {
    const rows = this.#joinedRows.get(row.authorId);
    if (rows?.delete(row) && rows.size === 0) this.#joinedRows.delete(row.authorId);
  }

  /** Null if the post has changed since it was read, or is not cached. */
  #rowOf(post: Post): PostRow | null {
    const row = this.#cache.peek(post.id);
    return row && !isRepostRow(row) && row.post === post ? row : null;
  }

  readonly #countMemo = (post: Post): void => {
    const row = this.#rowOf(post);
    const bytes = memoBytesOf(post);
    if (!row || bytes <= row.memoBytes) return;
    row.memoBytes = bytes;
    this.#cache.measureAgain(row);
  };

  /** A reply, a quote or a repost changes another post's counts. A new id may have been cached as missing. */
  #invalidate(event: FeedEvent): void {
    if (event.kind === 'historyChanged') this.#cache.forgetMissing();
    if (isEntry(event) || event.kind === 'commented') this.forget(event.id);
    if ('postId' in event) this.forget(event.postId);
    if ('repostId' in event) this.forget(event.repostId);
    if ('parentId' in event && event.parentId !== null) this.forget(event.parentId);
    const quoteOfId = 'earlier' in event ? event.earlier.quoteOfId : 'quoteOfId' in event && event.quoteOfId;
    if (quoteOfId) this.forget(quoteOfId);
  }
}
