import { createHash } from 'node:crypto';
import { REVISION } from '../postgres/migrate/sources.js';
import { statement, type Queryable } from '../postgres/postgres.js';
import { toEvent, type EventRow, type FeedEvent } from './events.js';

/** A position in the log, and what was true of the database there. */
export interface Head {
  /** Every event up to this one is committed. */
  id: number;
  /** The log is complete above this id. */
  floorId: number;
  /** Imported posts may have appeared anywhere below this id. */
  importId: number;
  /** Names the database in live cursors. A restore from a dump or an export changes it. */
  generation: string;
  /**
   * Names the database in Redis keys. It also changes whenever PostgreSQL starts, since a promoted
   * replica or a restored disk looks like the old database in every other way.
   */
  cacheGeneration: string;
}

export interface LogPage {
  head: Head;
  /** Null if the log does not continue from that position: it is past retention, or in a lost past. */
  events: FeedEvent[] | null;
  /** PostgreSQL's clock as it answered. */
  clockMs: number;
}

type LogRow = [
  id: number,
  floorId: number,
  importId: number,
  database: string,
  run: string,
  events: EventRow[] | null,
  clockMs: number,
];

/**
 * For a statement on `feed_head`: the newest id in the partitions that its plan has. That is `newest_id`, unless a
 * partition is so new that the plan lacks it (see sql/partitions.sql).
 */
export const NEWEST_READABLE_ID = 'greatest(floor_id, (SELECT max(id) FROM freshet.feed_events))';

const READ = statement<{ page: LogRow }>('log.read', `SELECT freshet.read_log($1, $2, ${REVISION}) AS page`);

/** The head and, from the same snapshot, up to `maxEvents` events after a position. */
export async function readLog(postgres: Queryable, afterId: number, maxEvents: number): Promise<LogPage> {
  const [row] = await postgres.query(READ, [afterId, maxEvents]);
  if (!row) throw new Error('read_log returned no row');
  const [id, floorId, importId, database, run, rows, clockMs] = row.page;
  const head = { id, floorId, importId, ...generations(database, run) };

  const events = rows?.map(toEvent) ?? [];
  const isKnown = events[0]?.id === afterId;
  const continues = afterId === id || afterId === floorId || (isKnown && afterId > floorId);
  return { head, events: continues ? events.slice(isKnown ? 1 : 0) : null, clockMs };
}

export async function readHead(postgres: Queryable): Promise<Head> {
  return (await readLog(postgres, Number.MAX_SAFE_INTEGER, 0)).head;
}

export const GENERATION_LENGTH = 8;

export const shorten = (text: string) =>
  createHash('sha256').update(text).digest('hex').slice(0, GENERATION_LENGTH);

let latest = { database: '', run: '', names: { generation: '', cacheGeneration: '' } };

function generations(database: string, run: string) {
  if (latest.database !== database || latest.run !== run) {
    latest = {
      database,
      run,
      names: { generation: shorten(database), cacheGeneration: shorten(database + run) },
    };
  }
  return latest.names;
}
