// Reads the rows of posts and reposts. A standby may give all of a post but its counts, which are outside the log.
import { numberList } from '../postgres/number-list.js';
import type { Replicas } from '../replicas/replicas.js';
import {
  LOAD_COUNTS,
  LOAD_ROWS,
  LOAD_UNCOUNTED_ROWS,
  setCounts,
  type StoredPost,
  type StoredRow,
} from './stored.js';

const found = (rows: { row: StoredRow | null }[]) => rows.flatMap(({ row }) => (row ? [row] : []));

/** Leaves out the ids that do not exist. */
export async function loadStored(replicas: Replicas, ids: readonly number[]): Promise<StoredRow[]> {
  const { primary } = replicas;
  const values = [numberList(ids)];
  const asked = replicas.fromStandby(LOAD_UNCOUNTED_ROWS, values);
  const answer = asked && (await asked);
  if (!answer) return found(await primary.query(LOAD_ROWS, values));

  const rows = found(answer);
  const posts = new Map(rows.filter((row) => row.length !== 3).map((post) => [post[0], post]));
  // An id that came from the primary, as in a notification, can be newer than the standby.
  const foundIds = new Set(rows.map(([id]) => id));
  const missingIds = ids.filter((id) => !foundIds.has(id));
  const [counted, others] = await Promise.all([
    posts.size > 0 ? primary.query(LOAD_COUNTS, [[...posts.keys()]]) : [],
    missingIds.length > 0 ? primary.query(LOAD_ROWS, [missingIds]) : [],
  ]);
  for (const [id, ...counts] of counted[0]?.counts ?? []) setCounts(posts.get(id) as StoredPost, counts);
  return rows.concat(found(others));
}
