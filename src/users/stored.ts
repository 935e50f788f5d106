// Users as PostgreSQL gives them.
import { statement } from '../postgres/postgres.js';
import type { Replicas } from '../replicas/replicas.js';
import { stringBytes } from '../runtime/heap-size.js';
import { LazyJson } from '../runtime/lazy-json.js';
import type { User } from './user.js';

export type StoredUser = [
  id: number,
  externalId: string,
  handle: string,
  name: string | null,
  avatarUrl: string | null,
  dataJson: string | null,
  adminDataJson: string | null,
  isPrivate: boolean,
  isSuspended: boolean,
  isRecommendable: boolean,
  followerCount: number,
  followingCount: number,
  relationsVersion: number,
  createdAtMs: number,
];

/** A user without text, and their place in the cache. */
const USER_BYTES = 368;

/**
 * Reads users by a unique column, and leaves out those that do not exist. Only the primary can say that there is no such
 * user: an import can make one without an event.
 */
function loaderBy<Key>(name: string, column: string, type: string) {
  // One column of JSON costs the driver less than fourteen do. The subquery hides the size of the batch, so that
  // PostgreSQL keeps one plan.
  const load = statement<{ row: StoredUser }>(
    name,
    `SELECT json_build_array(id, external_id, handle, name, avatar_url, data::text, admin_data::text, is_private,
       suspended_at IS NOT NULL, is_recommendable, follower_count, following_count, relations_version,
       extract(epoch FROM created_at) * 1000) AS row
     FROM unnest((SELECT $1::${type}[])) k (wanted),
       LATERAL (SELECT * FROM freshet.users WHERE ${column} = k.wanted AND deleted_at IS NULL LIMIT 1) u`,
  );
  return async (replicas: Replicas, keys: readonly Key[]): Promise<StoredUser[]> => {
    const rows = await replicas.query(load, [keys], (found) => found.length === keys.length);
    return rows.map(({ row }) => row);
  };
}

export const loadUsers = loaderBy<number>('users.load', 'id', 'integer');
export const loadSubjects = loaderBy<string>('users.loadSubjects', 'external_id', 'text');

export function toUser(stored: StoredUser): User {
  const [id, externalId, handle, name, avatarUrl, dataJson, adminDataJson, ...rest] = stored;
  const [
    isPrivate,
    isSuspended,
    isRecommendable,
    followerCount,
    followingCount,
    relationsVersion,
    createdAtMs,
  ] = rest;
  return {
    id,
    externalId,
    handle,
    name,
    avatarUrl,
    data: LazyJson.from(dataJson),
    adminData: LazyJson.from(adminDataJson),
    isPrivate,
    isSuspended,
    isRecommendable,
    followerCount,
    followingCount,
    relationsVersion,
    createdAt: new Date(createdAtMs),
  };
}

export function bytesOf({ externalId, handle, name, avatarUrl, data, adminData }: User): number {
  const textBytes =
    stringBytes(externalId) + stringBytes(handle) + stringBytes(name) + stringBytes(avatarUrl);
  return USER_BYTES + textBytes + (data?.bytes ?? 0) + (adminData?.bytes ?? 0);
}
