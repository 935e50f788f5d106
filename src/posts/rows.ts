import type { GuardedPost } from '../access/access.js';
import { stringBytes } from '../runtime/heap-size.js';
import type { User } from '../users/user.js';
import type { Post, ReactionTotal } from './post.js';
import { hasOptions, toFields, type PostFields, type StoredPost, type StoredRow } from './stored.js';

export interface RepostRow {
  id: number;
  userId: number;
  postId: number;
  bytes: number;
}

/** What access to a post depends on, besides its author and its being hidden. For a comment or a GROUP post, other rows decide it. */
export type Guard = Omit<GuardedPost, 'author' | 'isHidden'>;

/** The objects of a post without text, and its places in the cache and among its author's rows. */
const POST_BYTES = 888;
/** The lists and the guard of a post with options, and each item in them. */
const OPTIONS_BYTES = 400;
const ITEM_BYTES = 16;
const MEDIA_BYTES = 130;
const MENTION_BYTES = 120;
const REACTION_BYTES = 64;
const REPOST_BYTES = 200;
const MEMO_TEXT_BYTES = 56;

/** A cached post. Its author is cached apart, and changes apart. */
export class PostRow {
  readonly id: number;
  readonly authorId: number;
  /** Whether the row and its author are all that access to it depends on. */
  readonly isSelfGuarded: boolean;
  /** For a GROUP post: the count of `Feeds.redefinitions` at which its guard was known to be true. */
  groupCheckedAt = -1;
  /** It is a whole `Post` for as long as the author is cached, so that its memo outlives the request. */
  post: PostFields & { author: User | null };
  /** The most that the post's memo has taken. */
  memoBytes = 0;
  #contentBytes: number;
  #reactions: readonly ReactionTotal[] | undefined;

  constructor(stored: StoredPost) {
    const post = (this.post = toFields(stored));
    this.id = post.id;
    this.authorId = post.authorId;
    this.isSelfGuarded = !post.isComment && post.visibility !== 'GROUP';
    this.#contentBytes = contentBytes(post) + (hasOptions(stored) ? optionsBytes(post) : 0);
  }

  get bytes(): number {
    return POST_BYTES + this.#contentBytes + this.memoBytes;
  }

  /** The post's most used reactions, once someone has asked for them. */
  get reactions(): readonly ReactionTotal[] | undefined {
    return this.#reactions;
  }

  keepReactions(totals: readonly ReactionTotal[]): void {
    if (this.#reactions) return;
    this.#reactions = totals;
    for (const { reaction } of totals) this.#contentBytes += REACTION_BYTES + stringBytes(reaction);
  }
}

export const isRepostRow = (row: PostRow | RepostRow): row is RepostRow => !(row instanceof PostRow);

export function toRow(stored: StoredRow): PostRow | RepostRow {
  if (stored.length !== 3) return new PostRow(stored);
  const [id, userId, postId] = stored;
  return { id, userId, postId, bytes: REPOST_BYTES };
}

/** A new object with an empty memo. One literal makes them all, so they share a hidden class. */
export function joined<Author extends User | null>(
  post: PostFields,
  author: Author,
  guard: Guard = post,
  onMemo?: Post['onMemo'],
) {
  return {
    // What every page reads comes first, where it shares a cache line.
    id: post.id,
    authorId: post.authorId,
    author,
    isHidden: post.isHidden,
    visibility: guard.visibility,
    commentOn: guard.commentOn,
    replyToAuthorId: post.replyToAuthorId,
    wasWritten: false,
    memo: null as Post['memo'],
    onMemo,
    groupIds: guard.groupIds,
    group: guard.group,
    feedIds: post.feedIds,
    kind: post.kind,
    type: post.type,
    text: post.text,
    media: post.media,
    data: post.data,
    adminData: post.adminData,
    mentionIds: post.mentionIds,
    storedMentions: post.storedMentions,
    tags: post.tags,
    replyToId: post.replyToId,
    threadId: post.threadId,
    isComment: post.isComment,
    replyStyle: post.replyStyle,
    replyPolicy: post.replyPolicy,
    quoteOfId: post.quoteOfId,
    externalId: post.externalId,
    weight: post.weight,
    createdAt: post.createdAt,
    occurredAt: post.occurredAt,
    editedAt: post.editedAt,
    likeCount: post.likeCount,
    repostCount: post.repostCount,
    replyCount: post.replyCount,
    quoteCount: post.quoteCount,
    reactionCount: post.reactionCount,
  };
}

export function memoBytesOf({ memo }: Post): number {
  let bytes = 0;
  for (let kept = memo; kept; kept = kept.earlier) bytes += MEMO_TEXT_BYTES + stringBytes(kept.text);
  return bytes;
}

function contentBytes({ text, media, data, adminData, externalId, editedAt }: PostFields): number {
  let bytes = stringBytes(text) + stringBytes(externalId) + stringBytes(editedAt);
  for (const { url, alt, mimeType, posterUrl } of media) {
    bytes +=
      MEDIA_BYTES + stringBytes(url) + stringBytes(alt) + stringBytes(mimeType) + stringBytes(posterUrl);
  }
  return bytes + (data?.bytes ?? 0) + (adminData?.bytes ?? 0);
}

function optionsBytes({ type, mentionIds, storedMentions, groupIds, tags, feedIds }: PostFields): number {
  const items = mentionIds.length + groupIds.length + tags.length + feedIds.length;
  let bytes = OPTIONS_BYTES + stringBytes(type) + ITEM_BYTES * items;
  for (const tag of tags) bytes += stringBytes(tag);
  for (const { name, key } of storedMentions ?? []) {
    bytes += MENTION_BYTES + stringBytes(name) + stringBytes(key);
  }
  return bytes;
}
