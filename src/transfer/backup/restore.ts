import pg from 'pg';
import { UsageError } from '../../errors.js';
import { IDS_PER_MS } from '../../log/events.js';
import { type Postgres, type Queryable, statement } from '../../postgres/postgres.js';
import { LIFT_TIMEOUTS } from '../../postgres/timeouts.js';
import { requireFence } from '../fence.js';
import { COUNTERS, REBUILDS, RECORD_TYPES } from './format.js';
import { readExport, type RecordBatch } from './read-export.js';

const TABLES = RECORD_TYPES.map(({ table }) => `freshet.${table}`);
// SQLSTATE classes: a bad value, a broken constraint, a value too large to index.
const BAD_DATA_CODE = /^(22|23|54)/;

const BEGIN = `BEGIN; ${LIFT_TIMEOUTS}`;
const LOCK_HEAD = statement('restore_lock_head', 'SELECT FROM freshet.feed_head FOR UPDATE');
const HAS_DATA = statement(
  'restore_has_data',
  `SELECT WHERE ${RECORD_TYPES.filter(({ isMadeAtStart }) => !isMadeAtStart)
    .map(({ table }) => `EXISTS (SELECT FROM freshet.${table})`)
    .join(' OR ')}`,
);
const LOCK_CONSUMERS = statement(
  'restore_lock_consumers',
  "SELECT pg_advisory_xact_lock(freshet.lock_key('consumers'), 0)",
);
// Running nodes and backends count on the consumers that they have made. These make way for the file's, and then come back.
const TAKE_CONSUMERS = statement<{ name: string; types: string[] }>(
  'restore_take_consumers',
  `WITH consumers AS (DELETE FROM freshet.event_consumers RETURNING id, name), types AS (DELETE FROM freshet.event_consumer_types RETURNING *)
   SELECT name, ARRAY(SELECT type FROM types WHERE consumer_id = id ORDER BY type COLLATE "C") AS types
   FROM consumers WHERE name IS NOT NULL`,
);
const PUT_CONSUMER = statement('restore_put_consumer', 'SELECT freshet.upsert_consumer($1, $2, NULL, NULL)');
const RAISE_COUNTER = statement(
  'restore_counter',
  `SELECT setval(counter, greatest($2, pg_sequence_last_value(counter), 1))
   FROM to_regclass('freshet.' || $1) counter`,
);
// The new identity makes running nodes drop their caches, and resets the old database's live cursors.
const MOVE_HEAD = statement(
  'restore_move_head',
  `UPDATE freshet.feed_head SET newest_id = greatest(newest_id, $1), floor_id = greatest(newest_id, $1), identity = gen_random_uuid()
   RETURNING freshet.feed_ensure_partition(greatest(newest_id + 1, freshet.feed_clock_ms() * ${IDS_PER_MS}))`,
);
const ANNOUNCE = statement(
  'restore_announce',
  `SELECT freshet.feed_emit(freshet.event_kind('historyChanged'), NULL, user_ids => '{}')`,
);
const MARK_IMPORT = statement('restore_mark_import', 'UPDATE freshet.feed_head SET import_id = newest_id');
const ANALYZE = statement(
  'restore_analyze',
  `ANALYZE freshet.authors, freshet.feed_posts, ${TABLES.join(', ')}`,
);

/** Restores a whole export into an empty database, all or nothing. Returns how many records it had. */
export function restoreData(postgres: Postgres, text: AsyncIterable<string>): Promise<number> {
  return postgres.transaction(async (tx) => {
    // Nobody can create a user while this is held, so the database stays empty.
    await tx.query(LOCK_HEAD);
    if ((await tx.query(HAS_DATA)).length > 0) {
      throw new UsageError(
        'The database is not empty. Point DATABASE_URL at a new database, or FRESHET_DATA_DIR at a new folder.',
      );
    }
    await tx.query(LOCK_CONSUMERS);
    const consumers = await tx.query(TAKE_CONSUMERS);
    const { position, counters, records } = await readExport(text, {
      // An empty database, too, can have a node of version 0.1, which would publish closed posts.
      async onHeader({ version }) {
        if (version > 1) await requireFence(tx, '0017_for_you');
      },
      onBatch: (batch) => insert(tx, batch),
    });
    for (const [index, sql] of REBUILDS.entries()) await tx.query(statement(`restore_rebuild_${index}`, sql));
    for (const { name, types } of consumers) await tx.query(PUT_CONSUMER, [name, types]);
    await tx.query(ANALYZE);
    for (const [name, sequence] of Object.entries(COUNTERS)) {
      const value = counters[name];
      if (value === undefined) throw new UsageError(`The header's counters.${name} is missing.`);
      if (value > 0) await tx.query(RAISE_COUNTER, [sequence, value]);
    }
    await tx.query(MOVE_HEAD, [position]);
    await tx.query(ANNOUNCE);
    await tx.query(MARK_IMPORT);
    return records;
  }, BEGIN);
}

async function insert(tx: Queryable, { type, records, firstLine, lastLine }: RecordBatch): Promise<void> {
  const { table, fields, derived = {} } = type;
  const [copied, computed] = [Object.entries(fields), Object.entries(derived)];
  const rows = records.map((record) => {
    const row: Record<string, unknown> = {};
    for (const [field, column] of copied) row[column] = record[field];
    for (const [column, derive] of computed) row[column] = derive(record);
    return row;
  });
  const columns = Object.keys(rows[0] ?? {}).join(', ');
  const sql = `INSERT INTO freshet.${table} (${columns}) SELECT ${columns} FROM json_populate_recordset(NULL::freshet.${table}, $1)`;
  try {
    await tx.query(statement(`restore_into_${table}`, sql), [JSON.stringify(rows)]);
  } catch (error) {
    if (!(error instanceof pg.DatabaseError && BAD_DATA_CODE.test(error.code ?? ''))) throw error;
    const place = firstLine === lastLine ? `line ${firstLine}` : `lines ${firstLine} to ${lastLine}`;
    throw new UsageError(`A ${type.type} record in ${place} is damaged: ${error.message}.`);
  }
}
