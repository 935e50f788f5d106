import type { Post } from '../posts/post.js';
import type { Posts } from '../posts/posts.js';
import { isRepostRow, type PostRow, type RepostRow } from '../posts/rows.js';
import type { Wave, Waves } from '../posts/waves.js';
import { allOf, andThen, type MaybeAsync } from '../runtime/maybe-async.js';
import type { User } from '../users/user.js';
import type { Users } from '../users/users.js';
import type { Entry, Subject } from './rule.js';

/** An entry as the API shows it. It holds its users, so one who is deleted meanwhile cannot leave a hole in it. */
export interface Item extends Entry {
  reposter: User | null;
}

const NO_REPOSTS: Wave = new Map();

const ownItem = (subject: Subject | null): Item | null =>
  subject && { id: subject.post.id, actorId: subject.post.authorId, subject, reposter: null };

/** Turns ids into what the rule judges. The caches batch their misses, so each stage is one query at most. */
export class Hydration {
  constructor(
    private readonly posts: Posts,
    private readonly users: Users,
    private readonly waves: Waves,
  ) {}

  /** Null for an entry that is deleted or undone. */
  items(ids: readonly number[]): MaybeAsync<(Item | null)[]> {
    return andThen(this.posts.rows(ids), (rows) =>
      allOf(rows.map((row) => row && (isRepostRow(row) ? this.#repost(row) : this.#post(row)))),
    );
  }

  /** A post with its wave. */
  subject(postId: number): MaybeAsync<Subject | null> {
    return andThen(
      this.posts.get(postId),
      (post) => post && andThen(this.waves.get(postId), (wave) => this.#subject(post, wave)),
    );
  }

  #post(row: PostRow): MaybeAsync<Item | null> {
    return andThen(andThen(this.posts.withAuthor(row), this.#unreposted), ownItem);
  }

  readonly #unreposted = (post: Post | null) => post && this.#subject(post, NO_REPOSTS);

  #repost({ id, userId, postId }: RepostRow): MaybeAsync<Item | null> {
    return andThen(this.users.get(userId), (reposter) =>
      andThen(
        this.subject(postId),
        (subject) => reposter && subject && { id, actorId: userId, subject, reposter },
      ),
    );
  }

  #subject(post: Post, wave: Wave): MaybeAsync<Subject> {
    if (post.replyToAuthorId === null) return { post, wave, isParentAuthorDeleted: false };
    return andThen(this.users.get(post.replyToAuthorId), (user) => ({
      post,
      wave,
      isParentAuthorDeleted: !user,
    }));
  }
}
