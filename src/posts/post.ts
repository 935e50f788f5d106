import type { User } from '../users/user.js';
import type { Media, PostKind } from './input.js';

export interface PostRow {
  id: number;
  authorId: number;
  kind: PostKind;
  text: string;
  media: Media[];
  data: unknown;
  mentionIds: number[];
  replyToId: number | null;
  replyToAuthorId: number | null;
  externalId: string | null;
  /** For recommendations: 1 is neutral, and 0 bars the post. */
  weight: number;
  /** As the API gives it: formatting a date costs more than the rest of a post does. */
  createdAt: string;
  editedAt: string | null;
  likeCount: number;
  repostCount: number;
  replyCount: number;
}

export interface Post extends PostRow {
  author: User;
}

export interface RepostRow {
  id: number;
  userId: number;
  postId: number;
}

export const isRepostRow = (row: PostRow | RepostRow): row is RepostRow => 'postId' in row;
