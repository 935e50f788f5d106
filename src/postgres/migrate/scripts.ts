/*
 * The scripts that change an installation. Each is sent as one message, which PostgreSQL runs as one transaction. So
 * it applies whole or not at all, it works through a transaction pooler, and a process that freezes holds no lock.
 */
import { createHash } from 'node:crypto';
import pg from 'pg';
import { inSchema } from '../schema-name.js';
import { LIFT_TIMEOUTS } from '../timeouts.js';
import type { Installation } from './installation.js';
import { functionNamesIn, type Migration, type Sources } from './sources.js';

const { escapeIdentifier: identifier, escapeLiteral: literal } = pg;

/** While a script waits for a table, everyone else waits behind it. So it soon gives up, and is tried again. */
const LOCK_TIMEOUT = '1s';

const CREATE_HISTORY = `
  CREATE TABLE freshet.feed_migrations (
    name text PRIMARY KEY,
    checksum text NOT NULL,
    is_adopted boolean NOT NULL DEFAULT false,
    applied_at timestamptz NOT NULL DEFAULT now(),
    build_claimed_at timestamptz,
    backfilled_to bigint NOT NULL DEFAULT 0,
    completed_at timestamptz,
    finished_at timestamptz
  );
  CREATE TABLE freshet.feed_installation (
    is_singleton boolean PRIMARY KEY DEFAULT true CHECK (is_singleton),
    revision integer NOT NULL,
    schema_name text NOT NULL,
    function_names text[] NOT NULL
  )`;

/** Makes a whole installation. Its tables are empty and no older release has served it, so it is finished at once. */
export function installScript({ schema, state }: Installation, sources: Sources): string {
  const { migrations } = sources;
  return script(schema, 'NULL', [
    state === 'absent' ? `CREATE SCHEMA ${identifier(schema)}` : '',
    CREATE_HISTORY,
    ...migrations.flatMap(apply),
    ...applyFunctions(schema, sources, functionNamesOf(migrations)),
    ...migrations.flatMap(({ indexes }) => indexes.map((index) => index.replace(' CONCURRENTLY', ''))),
    shutOutOlderThan(sources.revision),
    ...migrations.flatMap(finish),
    'UPDATE freshet.feed_migrations SET completed_at = now()',
  ]);
}

/** Applies the missing migrations and the functions together, so that a running node never meets one without the other. */
export function upgradeScript(installation: Installation, sources: Sources, missing: Migration[]): string {
  const { schema, state, revision, functionNames } = installation;
  const ownNames = [...functionNames, ...functionNamesOf(sources.migrations)];
  return script(schema, `'freshet.feed_head'`, [
    ...(state === 'firstRelease' ? adopt(installation) : [requireRevision(revision)]),
    ...missing.flatMap(apply),
    ...(sources.revision >= revision ? applyFunctions(schema, sources, ownNames) : []),
  ]);
}

/** From here on, the log refuses every release with a lower revision. */
export function fenceScript(schema: string, revision: number): string {
  return script(schema, `'freshet.feed_head'`, [shutOutOlderThan(revision)]);
}

export function finishScript(schema: string, unfinished: Migration[]): string {
  return script(schema, `'freshet.feed_head'`, unfinished.flatMap(finish));
}

/** `grantsModel` is the table whose grants new objects get. */
function script(schema: string, grantsModel: string, steps: string[]): string {
  const lockKey = createHash('sha256').update(`freshet migrations ${schema}`).digest().readBigInt64BE();
  const inThisSchema = `(SELECT oid FROM pg_namespace WHERE nspname = ${literal(schema)})`;
  const isMadeHere = `xmin = pg_current_xact_id()::xid AND oid <> ALL (current_setting('feed.old_objects')::oid[])`;
  const statements = [
    'SET TRANSACTION ISOLATION LEVEL READ COMMITTED',
    LIFT_TIMEOUTS,
    'SET LOCAL lock_timeout = 0',
    `SELECT pg_advisory_xact_lock('${lockKey}'::bigint)`,
    `SET LOCAL lock_timeout = '${LOCK_TIMEOUT}'`,
    // Migrations up to 0007 do not name their schema.
    `SET LOCAL search_path = ${identifier(schema)}, pg_temp`,
    `SELECT set_config('feed.old_objects', ARRAY(
       SELECT oid FROM pg_class WHERE relnamespace = ${inThisSchema}
       UNION ALL SELECT oid FROM pg_proc WHERE pronamespace = ${inThisSchema})::text, true)`,
    ...steps,
    `SELECT freshet.copy_grants(${grantsModel}, CASE relkind WHEN 'S' THEN 'SEQUENCE' ELSE 'TABLE' END,
       oid::regclass::text, relowner, relacl)
     FROM pg_class WHERE relnamespace = ${inThisSchema} AND relkind IN ('r', 'p', 'v', 'S') AND ${isMadeHere}`,
    // A function that runs with its owner's rights must never be open to everyone, even if it was before it did.
    `SELECT freshet.copy_grants(${grantsModel}, 'FUNCTION', oid::regprocedure::text, proowner, proacl)
     FROM pg_proc WHERE pronamespace = ${inThisSchema}
       AND (${isMadeHere} OR (prosecdef AND xmin = pg_current_xact_id()::xid))`,
  ];
  return inSchema(statements.join('\n;\n'), schema);
}

/** Gives an installation of the first release a history of its own. Its nodes still go by the rows in Prisma's. */
function adopt({ applied }: Installation): string[] {
  const rows = applied.map(
    ({ name, checksum }) => `
      INSERT INTO freshet.feed_migrations (name, checksum, is_adopted, applied_at, completed_at, finished_at)
      SELECT ${literal(name)}, ${literal(checksum)}, true, coalesce(min(started_at), now()), now(), now()
      FROM freshet._prisma_migrations WHERE migration_name = ${literal(name)}`,
  );
  // The first release holds this lock while it migrates.
  return ['SELECT pg_advisory_xact_lock(2, 0)', CREATE_HISTORY, ...rows];
}

function apply({ name, checksum, changes }: Migration): string[] {
  return [
    `INSERT INTO freshet.feed_migrations (name, checksum) VALUES (${literal(name)}, ${literal(checksum)})`,
    changes,
  ];
}

function finish({ name, finish }: Migration): string[] {
  const row = `name = ${literal(name)}`;
  return [
    failIf(
      `EXISTS (SELECT FROM freshet.feed_migrations WHERE ${row} AND finished_at IS NOT NULL)`,
      'It is finished',
    ),
    finish,
    `UPDATE freshet.feed_migrations SET finished_at = now() WHERE ${row}`,
  ];
}

function applyFunctions(schema: string, { functions, revision }: Sources, ownNames: string[]): string[] {
  const names = functionNamesIn(functions);
  // The files say CREATE OR REPLACE, which in a schema that the host shares could replace a function of theirs.
  const guards = names
    .filter((name) => !ownNames.includes(name))
    .map((name) =>
      failIf(
        `EXISTS (SELECT FROM pg_proc WHERE pronamespace = ${literal(identifier(schema))}::regnamespace AND proname = ${literal(name)})`,
        `function "${name}" already exists`,
        'duplicate_function',
      ),
    );
  return [
    ...guards,
    functions,
    `INSERT INTO freshet.feed_installation (revision, schema_name, function_names)
     VALUES (${revision}, ${literal(schema)}, ${literal(`{${[...new Set([...ownNames, ...names])].join()}}`)})
     ON CONFLICT (is_singleton) DO UPDATE
     SET revision = excluded.revision, schema_name = excluded.schema_name, function_names = excluded.function_names`,
  ];
}

/** The script was written before it had the lock, so another process may have got there first. */
const requireRevision = (revision: number) =>
  failIf(`(SELECT revision FROM freshet.feed_installation) <> ${revision}`, 'The revision has changed');

const shutOutOlderThan = (revision: number) =>
  `UPDATE freshet.feed_head SET oldest_revision = greatest(oldest_revision, ${revision})`;

const functionNamesOf = (migrations: Migration[]) =>
  functionNamesIn(migrations.map(({ changes }) => changes).join('\n'));

const failIf = (condition: string, message: string, code = 'serialization_failure') =>
  `DO $$ BEGIN IF ${condition} THEN RAISE ${literal(message)} USING ERRCODE = '${code}'; END IF; END $$`;
