import { UsageError } from '../../errors.js';
import { type Postgres, type Queryable, statement } from '../../postgres/postgres.js';
import { LIFT_TIMEOUTS } from '../../postgres/timeouts.js';
import { shown } from '../values.js';
import { COUNTERS, FORMAT, RECORD_TYPES, USER_RECORD_TYPES, VERSION } from './format.js';
import type { RecordType } from './record-type.js';

const ROWS_PER_FETCH = 2000;

// A slow reader may keep the snapshot waiting for any length of time.
const BEGIN = `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
  SET LOCAL TimeZone = 'UTC'; SET LOCAL extra_float_digits = 1; ${LIFT_TIMEOUTS}`;

const READ_HEAD = statement<{ position: number; exportedAt: Date }>(
  'export_head',
  'SELECT newest_id AS position, now() AS "exportedAt" FROM freshet.feed_head',
);
const READ_COUNTER = statement<{ value: number }>(
  'export_counter',
  "SELECT coalesce(pg_sequence_last_value(('freshet.' || $1)::regclass), 0) AS value",
);
const FIND_USER = statement<{ id: number }>(
  'export_user_id',
  'SELECT id FROM freshet.users WHERE external_id = $1',
);
const FETCH = statement<{ line: string }>('export_fetch', `FETCH ${ROWS_PER_FETCH} FROM records`);
const CLOSE = statement('export_close', 'CLOSE records');

/**
 * Streams the whole database, or the data of the user with the external id `user`, to `consume`, as JSON
 * Lines from one snapshot. Returns how many records there were. It holds up no reader or writer.
 */
export function exportData(
  postgres: Postgres,
  consume: (text: AsyncIterable<string>) => Promise<void>,
  { user }: { user?: string } = {},
): Promise<number> {
  return postgres.transaction(async (tx) => {
    const [head] = await tx.query(READ_HEAD);
    const userId = user === undefined ? undefined : await findUser(tx, user);
    const scope = userId ? { scope: 'user', userId } : { scope: 'all', counters: await readCounters(tx) };
    const types = userId ? USER_RECORD_TYPES : RECORD_TYPES;
    let records = 0;

    async function* text() {
      yield `${JSON.stringify({ type: 'header', format: FORMAT, version: VERSION, ...head, ...scope })}\n`;
      for (const type of types) {
        await tx.query(declareCursor(type, userId !== undefined), userId ? [userId] : []);
        for (let rows = await tx.query(FETCH); rows.length > 0; rows = await tx.query(FETCH)) {
          records += rows.length;
          yield rows.map(({ line }) => `${line}\n`).join('');
        }
        await tx.query(CLOSE);
      }
      yield `${JSON.stringify({ type: 'end', records })}\n`;
    }
    await consume(text());
    return records;
  }, BEGIN);
}

async function findUser(tx: Queryable, externalId: string): Promise<number> {
  const [user] = await tx.query(FIND_USER, [externalId]);
  if (!user) throw new UsageError(`No user has the external id ${shown(externalId)}.`);
  return user.id;
}

async function readCounters(tx: Queryable): Promise<Record<string, number>> {
  const counters: Record<string, number> = {};
  for (const [name, sequence] of Object.entries(COUNTERS)) {
    counters[name] = (await tx.query(READ_COUNTER, [sequence]))[0]?.value ?? 0;
  }
  return counters;
}

function declareCursor(
  { type, table, source, fields, orderBy, own, internal }: RecordType,
  isForUser: boolean,
) {
  const selected = Object.entries(fields)
    .filter(([field]) => !(isForUser && internal?.includes(field)))
    .map(([field, column]) => `${column} AS "${field}"`);
  return statement(
    `export_${isForUser ? 'own' : 'all'}_${type}`,
    `DECLARE records NO SCROLL CURSOR FOR
     SELECT (SELECT row_to_json(fields)::text FROM (SELECT '${type}' AS type, ${selected.join(', ')}) fields) AS line
     FROM ${source ?? `freshet.${table}`} AS stored WHERE ${isForUser ? own : 'true'} ORDER BY ${orderBy}`,
  );
}
