// From PostgreSQL 17 on, a database can end every session whose transaction takes too long.
import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { createDatabase } from '../support/database.js';
import { runFreshet } from '../support/process.js';
import { sql } from '../support/sql.js';
import { alterDatabase } from './support/postgres.js';

const OVERDUE = `SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'
  AND xact_start < now() - interval '1200 ms'`;

/** Runs the command under a limit of a second, while `lock` holds it up for longer. */
async function runHeldUp(DATABASE_URL, lock, args, input?) {
  const holder = new pg.Client(DATABASE_URL);
  await holder.connect();
  onTestFinished(() => holder.end());
  await holder.query(`BEGIN; ${lock}`);
  await alterDatabase(DATABASE_URL, { transaction_timeout: '1s' });

  const running = runFreshet(args, { env: { DATABASE_URL }, input });
  await expect.poll(() => sql(DATABASE_URL, OVERDUE), { timeout: 20_000 }).toHaveLength(1);
  await holder.query('ROLLBACK');
  const { code, stdout, stderr } = await running;
  expect(code, stderr).toBe(0);
  return stdout;
}

test('export and restore outlast transaction_timeout', async () => {
  const [source, target] = [await createDatabase(), await createDatabase()];
  await runFreshet(['import', 'posts', '-'], {
    env: { DATABASE_URL: source },
    input: 'author,text,createdAt\nada,hi,2020-02-01T12:00:00Z\n',
  });

  const exported = await runHeldUp(source, 'LOCK freshet.post_bookmarks', ['export']);
  await runHeldUp(target, 'SELECT FROM freshet.feed_head FOR UPDATE', ['restore', '-'], exported);
  expect(await sql(target, 'SELECT text FROM freshet.posts')).toEqual([{ text: 'hi' }]);
});

test('a migration outlasts transaction_timeout', async () => {
  const databaseUrl = await createDatabase({ isMigrated: false });
  await sql(
    databaseUrl,
    `CREATE FUNCTION public.be_slow() RETURNS event_trigger LANGUAGE plpgsql AS $$
       BEGIN PERFORM pg_sleep_until(now() + interval '1200 ms'); END $$`,
  );
  await sql(
    databaseUrl,
    'CREATE EVENT TRIGGER be_slow ON ddl_command_start EXECUTE FUNCTION public.be_slow()',
  );
  await alterDatabase(databaseUrl, { transaction_timeout: '1s' });

  const { code, stderr } = await runFreshet(['migrate'], { env: { DATABASE_URL: databaseUrl } });
  expect(code, stderr).toBe(0);
  expect(await sql(databaseUrl, 'TABLE users')).toEqual([]);
});
