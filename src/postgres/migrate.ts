import { createHash, randomUUID } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import pg from 'pg';
import { UsageError } from '../errors.js';
import { Lock } from './locks.js';

const MIGRATIONS = new URL('../../prisma/migrations/', import.meta.url);

const CREATE_HISTORY = `
  CREATE TABLE IF NOT EXISTS _prisma_migrations (
    id varchar(36) PRIMARY KEY,
    checksum varchar(64) NOT NULL,
    finished_at timestamptz,
    migration_name varchar(255) NOT NULL,
    logs text,
    rolled_back_at timestamptz,
    started_at timestamptz NOT NULL DEFAULT now(),
    applied_steps_count integer NOT NULL DEFAULT 0
  )`;

/**
 * Applies the migrations that the database lacks and returns their names. Many processes may call it
 * at once. It keeps Prisma's own history table, but does without Prisma's engine, which is a download.
 */
export async function migrate(databaseUrl: string): Promise<string[]> {
  const folders = await readdir(MIGRATIONS, { withFileTypes: true });
  const names = folders.filter((entry) => entry.isDirectory()).map(({ name }) => name);
  const client = new pg.Client({ connectionString: databaseUrl, connectionTimeoutMillis: 10_000 });
  client.on('error', () => undefined);
  await client.connect();
  try {
    const applied = [];
    for (const name of names.sort()) {
      if (await applyOnce(client, name)) applied.push(name);
    }
    return applied;
  } finally {
    await client.end();
  }
}

async function applyOnce(client: pg.Client, name: string): Promise<boolean> {
  // A checkout on Windows may have changed the line ends.
  const sql = (await readFile(new URL(`${name}/migration.sql`, MIGRATIONS), 'utf8')).replaceAll('\r\n', '\n');
  const checksum = createHash('sha256').update(sql).digest('hex');

  await client.query(`BEGIN; SELECT pg_advisory_xact_lock(${Lock.migrations}, 0); ${CREATE_HISTORY}`);
  const { rows } = await client.query<{ checksum: string }>(
    'SELECT checksum FROM _prisma_migrations WHERE migration_name = $1 AND finished_at IS NOT NULL',
    [name],
  );
  const [earlier] = rows;
  if (earlier && earlier.checksum !== checksum) {
    throw new UsageError(
      `Migration ${name} differs from the one that this database was built with. ` +
        'Install Freshet again, or point DATABASE_URL at a database of its own.',
    );
  }
  if (!earlier) {
    await client.query(sql);
    await client.query(
      `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
       VALUES ($1, $2, $3, now(), 1)`,
      [randomUUID(), checksum, name],
    );
  }
  await client.query('COMMIT');
  return !earlier;
}
