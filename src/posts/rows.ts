import type { User } from '../users/user.js';
import type { Media, PostKind } from './input.js';
import type { Post } from './post.js';

export type StoredRepost = [id: number, userId: number, postId: number];
export type StoredPost = [
  id: number,
  authorId: number,
  kind: PostKind,
  text: string,
  media: Media[] | null,
  data: unknown,
  mentionIds: number[],
  replyToId: number | null,
  replyToAuthorId: number | null,
  externalId: string | null,
  weight: number,
  createdAtMs: number,
  editedAtMs: number | null,
  likeCount: number,
  repostCount: number,
  replyCount: number,
  characters: number,
];

export interface RepostRow {
  id: number;
  userId: number;
  postId: number;
  bytes: number;
}

/** A cached post. Its author is cached apart, and changes apart. */
export class PostRow {
  readonly id: number;
  readonly authorId: number;
  /** With room for a memo. */
  readonly bytes: number;
  #post: Post | StoredPost;

  constructor(stored: StoredPost) {
    [this.id, this.authorId] = this.#post = stored;
    this.bytes = 1100 + 3 * stored[16];
  }

  /** The same object for as long as the author is, so that its memo outlives the request. */
  by(author: User | null): Post | null {
    if (!author) return null;
    if (Array.isArray(this.#post)) this.#post = toPost(this.#post, author);
    else if (this.#post.author !== author) this.#post = { ...this.#post, author, memoKey: '', memoText: '' };
    return this.#post;
  }
}

export const isRepostRow = (row: PostRow | RepostRow): row is RepostRow => !(row instanceof PostRow);

export function toRow(stored: StoredPost | StoredRepost): PostRow | RepostRow {
  if (stored.length !== 3) return new PostRow(stored);
  const [id, userId, postId] = stored;
  return { id, userId, postId, bytes: 200 };
}

function toPost(stored: StoredPost, author: User): Post {
  const [id, authorId, kind, text, media, data, mentionIds, replyToId, replyToAuthorId, externalId, ...rest] =
    stored;
  const [weight, createdAtMs, editedAtMs, likeCount, repostCount, replyCount] = rest;
  return {
    // What every page reads comes first, where it shares a cache line.
    id,
    authorId,
    author,
    replyToAuthorId,
    memoKey: '',
    memoText: '',
    kind,
    text,
    media: media ?? [],
    data,
    mentionIds,
    replyToId,
    externalId,
    weight,
    createdAt: new Date(createdAtMs).toISOString(),
    editedAt: editedAtMs === null ? null : new Date(editedAtMs).toISOString(),
    likeCount,
    repostCount,
    replyCount,
  };
}
