export interface User {
  id: number;
  externalId: string;
  handle: string;
  name: string | null;
  avatarUrl: string | null;
  data: unknown;
  adminData: unknown;
  isPrivate: boolean;
  isRecommendable: boolean;
  followerCount: number;
  followingCount: number;
  /** The last event that changed whom the user follows, mutes, blocks or is blocked by. */
  relationsVersion: number;
  createdAt: Date;
}
