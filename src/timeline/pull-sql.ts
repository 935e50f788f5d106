import { ENTRY_KINDS, Kind, kindIn } from '../log/events.js';
import { statement, type Statement } from '../postgres/postgres.js';

// Each statement takes the actors, the id to begin above, the id to end at, and how many ids to give.

export interface Pulled {
  ids: number[] | null;
  /** If so, and it also gave too few ids, an entry that it ranked by was deleted, and those actors may have more. */
  hasSkippedActors?: boolean;
}

/*
 * The first $4 entries can only come from the $4 authors whose own first entries come first, and cannot
 * lie beyond the last of those. So the query ranks the authors, and reads from those few alone. Ranking
 * by the newest entry mostly needs nothing but the narrow `authors` row, however quiet the author is.
 */
function rankingStatement(tier: string, relation: string, from: 'newest' | 'oldest') {
  const isNewest = from === 'newest';
  const order = isNewest ? 'DESC' : 'ASC';
  const entriesOf = (actor: string, bound = 'true') =>
    `SELECT id FROM ${relation} e WHERE actor_id = ${actor} AND id > $2 AND id <= $3 AND ${bound} ORDER BY id ${order}`;
  const probe = `(${entriesOf('a.user_id')} LIMIT 1)`;
  const firstId = isNewest ? `CASE WHEN last_entry_id <= $3 THEN last_entry_id ELSE ${probe} END` : probe;
  const cutOff = isNewest
    ? 'id >= (SELECT CASE WHEN count(first_id) = $4 THEN min(first_id) ELSE 0 END FROM leaders)'
    : 'id <= (SELECT CASE WHEN count(first_id) = $4 THEN max(first_id) ELSE $3 END FROM leaders)';
  return statement<Pulled>(
    `pull.${tier}.${from}`,
    `WITH leaders AS MATERIALIZED (
       SELECT user_id, ${firstId} AS first_id FROM freshet.authors a
       WHERE user_id = ANY ($1::integer[]) AND last_entry_id > $2::bigint
       ORDER BY 2 ${order} NULLS LAST LIMIT $4::bigint
     )
     SELECT json_agg(id ORDER BY id ${order}) AS ids, (SELECT count(first_id) = $4 FROM leaders) AS "hasSkippedActors" FROM (
       SELECT found.id FROM leaders, LATERAL (${entriesOf('leaders.user_id', cutOff)} LIMIT $4) found
       WHERE first_id IS NOT NULL ORDER BY found.id ${order} LIMIT $4
     ) page`,
  );
}

const LOGGED_ENTRIES = `(SELECT id, actor_id FROM freshet.feed_events WHERE ${kindIn(ENTRY_KINDS)})`;

const onPartitions = (read: Statement<Pulled>): Statement<Pulled> => ({ ...read, readsPartitions: true });

/** `unranked` reads from every actor, newest first. */
export const PULL = {
  partitions: {
    newest: onPartitions(rankingStatement('partitions', LOGGED_ENTRIES, 'newest')),
    oldest: onPartitions(rankingStatement('partitions', LOGGED_ENTRIES, 'oldest')),
    unranked: onPartitions(
      statement<Pulled>(
        'pull.partitions.unranked',
        `SELECT freshet.newest_logged_ids('{${ENTRY_KINDS.map((name) => Kind[name]).join()}}', $1, $2, $3, $4) AS ids`,
      ),
    ),
  },
  history: {
    newest: rankingStatement('history', 'freshet.entries', 'newest'),
    oldest: rankingStatement('history', 'freshet.entries', 'oldest'),
    // The subqueries hide values that PostgreSQL would plan anew for.
    unranked: statement<Pulled>(
      'pull.history.unranked',
      `SELECT json_agg(id ORDER BY id DESC) AS ids FROM (
         SELECT found.id FROM unnest((SELECT $1::integer[])) k (actor), LATERAL (
           SELECT id FROM freshet.entries e WHERE actor_id = k.actor AND id > $2 AND id <= $3
           ORDER BY id DESC LIMIT (SELECT $4::bigint)) found
         ORDER BY found.id DESC LIMIT (SELECT $4::bigint)
       ) page`,
    ),
  },
};
