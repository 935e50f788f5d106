import { isRepostRow, type Post } from '../posts/post.js';
import type { Posts } from '../posts/posts.js';
import type { Wave, Waves } from '../posts/waves.js';
import { allOf, andThen, type MaybeAsync } from '../runtime/maybe-async.js';
import type { Users } from '../users/users.js';
import { ownEntry, type Entry, type Subject } from './rule.js';

const NO_REPOSTS: Wave = new Map();

/** Turns ids into what the rule judges. The caches batch their misses, so each stage is one query at most. */
export class Hydration {
  constructor(
    private readonly posts: Posts,
    private readonly users: Users,
    private readonly waves: Waves,
  ) {}

  /** Null for an entry that is deleted or undone. */
  entries(ids: readonly number[]): MaybeAsync<(Entry | null)[]> {
    return andThen(this.posts.rows(ids), (rows) =>
      allOf(
        rows.map((row): MaybeAsync<Entry | null> => {
          if (!row) return null;
          if (isRepostRow(row)) {
            return andThen(
              this.subject(row.postId),
              (subject) => subject && { id: row.id, actorId: row.userId, subject },
            );
          }
          const subject = andThen(
            this.posts.withAuthor(row),
            (post) => post && this.#subject(post, NO_REPOSTS),
          );
          return andThen(subject, (found) => found && ownEntry(found));
        }),
      ),
    );
  }

  /** A post with its wave. */
  subject(postId: number): MaybeAsync<Subject | null> {
    return andThen(
      this.posts.get(postId),
      (post) => post && andThen(this.waves.get(postId), (wave) => this.#subject(post, wave)),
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
