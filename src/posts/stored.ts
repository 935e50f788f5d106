// Posts and reposts as PostgreSQL gives them, and how a post's fields are made of that.
import type { Visibility } from '../access/access.js';
import { statement } from '../postgres/postgres.js';
import { LazyJson } from '../runtime/lazy-json.js';
import type { Memo } from '../runtime/memo.js';
import { hashtagsIn } from '../text/tags.js';
import { feedsOf, ONLY_PUBLIC, tagsOf } from './feeds-of.js';
import type { Media, PostKind, ReplyPolicy, ReplyStyle } from './input.js';
import type { StoredMention } from './mentions.js';
import type { Post } from './post.js';

export type StoredRow = StoredPost | StoredRepost;
type StoredRepost = [id: number, userId: number, postId: number];
export type StoredPost = [
  id: number,
  authorId: number,
  kind: PostKind,
  text: string,
  media: Media[] | null,
  dataJson: string | null,
  externalId: string | null,
  weight: number,
  createdAtMs: number,
  editedAtMs: number | null,
  likeCount: number,
  repostCount: number,
  replyCount: number,
  quoteCount: number,
  reactionCount: number,
  /** Null if they all have their defaults, as in most posts. */
  options: StoredOptions | null,
];
type StoredOptions = [
  type: string,
  visibility: Visibility,
  occurredAtMs: number | null,
  replyStyle: ReplyStyle,
  replyPolicy: ReplyPolicy,
  replyToId: number | null,
  replyToAuthorId: number | null,
  threadId: number,
  isComment: boolean,
  quoteOfId: number | null,
  mentionIds: number[],
  storedMentions: StoredMention[] | null,
  groupIds: number[] | null,
  givenTags: string[] | null,
  /** Null until the post is filed. */
  textTags: string[] | null,
  adminDataJson: string | null,
  isHidden: boolean,
];

/** Their columns, in the order in which every list of counts has them. */
export const COUNTS = ['likes', 'reposts', 'replies', 'quotes', 'reactions'];

/** Where they begin in a `StoredPost`. */
const FIRST_COUNT = 10;

/** The totals of the post `k.id`, and the changes that are not yet in them. */
const COUNT_PARTS = `(SELECT ${COUNTS.join()} FROM freshet.post_counts WHERE post_id = k.id
  UNION ALL SELECT ${COUNTS.join()} FROM freshet.post_count_changes WHERE post_id = k.id) parts`;

const loadStatement = (name: string, selectCounts: string) =>
  statement<{ row: StoredRow | null }>(
    name,
    `SELECT coalesce(
     (SELECT json_build_array(p.id, author_id, kind, text, media, data::text, external_id, weight,
          extract(epoch FROM created_at) * 1000, extract(epoch FROM edited_at) * 1000, ${COUNTS.join()},
          CASE WHEN (type, visibility, reply_style, reply_policy, mention_ids, text_tags)
              IS DISTINCT FROM ('post', 'PUBLIC', 'REPLIES', 'ANYONE', '{}', '{}')
            OR num_nonnulls(occurred_at, reply_to_id, quote_of_id, group_ids, given_tags, admin_data, hidden_at) > 0
          THEN json_build_array(type, visibility, extract(epoch FROM occurred_at) * 1000, reply_style, reply_policy,
            reply_to_id, reply_to_author_id,
            CASE WHEN reply_to_id IS NULL THEN p.id ELSE coalesce(thread_id, freshet.thread_of(p)) END,
            is_comment, quote_of_id, mention_ids, mentions, group_ids, given_tags, text_tags, admin_data::text,
            hidden_at IS NOT NULL) END)
        FROM freshet.posts p, LATERAL (${selectCounts}) c (${COUNTS.join()})
        WHERE p.id = k.id AND deleted_at IS NULL),
     (SELECT json_build_array(id, user_id, post_id) FROM freshet.reposts WHERE id = k.id)) AS row
   FROM unnest($1::bigint[]) k (id)`,
  );

export const LOAD_ROWS = loadStatement(
  'posts.load',
  `SELECT ${COUNTS.map((count) => `coalesce(sum(${count}), 0)`).join()} FROM ${COUNT_PARTS}`,
);

/** Every count is 0. */
export const LOAD_UNCOUNTED_ROWS = loadStatement(
  'posts.loadUncounted',
  `SELECT ${COUNTS.map(() => 0).join()}`,
);

/** Leaves out the posts that never had a count. The subquery hides the size of the batch, so that PostgreSQL keeps one plan. */
export const LOAD_COUNTS = statement<{ counts: [postId: number, ...counts: number[]][] | null }>(
  'posts.loadCounts',
  `SELECT json_agg(ARRAY[k.id, ${COUNTS.join()}]) AS counts FROM unnest((SELECT $1::bigint[])) k (id), LATERAL (
     SELECT ${COUNTS.map((count) => `sum(${count})`).join()} FROM ${COUNT_PARTS} HAVING count(*) > 0) c (${COUNTS.join()})`,
);

export function setCounts(stored: StoredPost, counts: number[]): void {
  stored.splice(FIRST_COUNT, COUNTS.length, ...counts);
}

export type PostFields = Omit<Post, 'author' | keyof Memo>;

const NONE: readonly never[] = [];

/** Reactions can change while their sum does not, so a post that has any never has the same counts. */
export function hasCounts(post: PostFields, counts: readonly number[]): boolean {
  const own = [post.likeCount, post.repostCount, post.replyCount, post.quoteCount, post.reactionCount];
  return post.reactionCount === 0 && own.every((count, index) => count === counts[index]);
}

export const hasOptions = (stored: StoredPost) => stored.at(-1) !== null;

export function toFields(stored: StoredPost): PostFields & { author: null } {
  const [
    id,
    authorId,
    kind,
    text,
    media,
    dataJson,
    externalId,
    weight,
    createdAtMs,
    editedAtMs,
    likeCount,
    repostCount,
    replyCount,
    quoteCount,
    reactionCount,
    options,
  ] = stored;
  const createdAt = new Date(createdAtMs).toISOString();
  const fields: PostFields & { author: null } = {
    id,
    authorId,
    author: null,
    kind,
    text,
    media: media ?? NONE,
    data: LazyJson.from(dataJson),
    adminData: null,
    externalId,
    weight,
    createdAt,
    editedAt: editedAtMs === null ? null : new Date(editedAtMs).toISOString(),
    likeCount,
    repostCount,
    replyCount,
    quoteCount,
    reactionCount,
    type: 'post',
    visibility: 'PUBLIC',
    occurredAt: createdAt,
    replyStyle: 'REPLIES',
    replyPolicy: 'ANYONE',
    replyToId: null,
    replyToAuthorId: null,
    threadId: id,
    isComment: false,
    isHidden: false,
    quoteOfId: null,
    mentionIds: NONE,
    storedMentions: null,
    groupIds: NONE,
    tags: NONE,
    feedIds: ONLY_PUBLIC,
    group: null,
    commentOn: null,
  };
  if (options) setOptions(fields, options);
  return fields;
}

function setOptions(post: PostFields, options: StoredOptions): void {
  const [type, visibility, occurredAtMs, replyStyle, replyPolicy, replyToId, replyToAuthorId, ...rest] =
    options;
  const [
    threadId,
    isComment,
    quoteOfId,
    mentionIds,
    storedMentions,
    groupIds,
    givenTags,
    textTags,
    adminDataJson,
    isHidden,
  ] = rest;
  Object.assign(post, { type, visibility, replyStyle, replyPolicy, replyToId, replyToAuthorId, threadId });
  Object.assign(post, { isComment, quoteOfId, mentionIds, storedMentions, groupIds: groupIds ?? NONE });
  if (occurredAtMs !== null) post.occurredAt = new Date(occurredAtMs).toISOString();
  post.isHidden = isHidden;
  post.adminData = LazyJson.from(adminDataJson);
  post.tags = tagsOf(givenTags ?? NONE, textTags ?? hashtagsIn(post.text));
  post.feedIds = feedsOf(post);
}
