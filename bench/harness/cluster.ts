import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { chmod, chown, mkdir, readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import pg from 'pg';
import { ROOT } from '../../scripts/assets.js';
import { RELEASE_ROOT } from '../../scripts/release.js';
import { locatePostgres, postgresOwner } from '../../scripts/servers.js';
import { startChildServer, type ChildServer } from '../../src/dev/child-server.js';
import { freePort } from '../../src/dev/ports.js';
import { readSources } from '../../src/postgres/migrate/sources.js';
import type { Dataset } from '../data/dataset.js';
import { loadDataset } from '../data/load.js';

/** The same for every contender. PostgreSQL's JIT only ever slows short queries. */
const MEASURING =
  'shared_buffers=2GB effective_cache_size=8GB work_mem=16MB random_page_cost=1.1 max_wal_size=4GB jit=off';
const LOADING =
  'shared_buffers=1GB max_wal_size=8GB jit=off fsync=off full_page_writes=off wal_level=minimal max_wal_senders=0 autovacuum=off';

/** The one PostgreSQL server of a run. Its folder may outlive the run, and the data sets with it. */
export class Cluster {
  #server: ChildServer | undefined;
  #port = 0;

  static async open(dir: string): Promise<Cluster> {
    const cluster = new Cluster(await locatePostgres(), join(dir, 'postgres'));
    await cluster.#initialise(dir);
    await cluster.#restart(MEASURING);
    await cluster.#dropAll('copy_');
    return cluster;
  }

  private constructor(
    private readonly bin: string,
    private readonly dataDir: string,
  ) {}

  get pid(): number {
    return this.#server!.pid;
  }

  url(database: string, role = 'postgres'): string {
    return `postgresql://${role}@127.0.0.1:${this.#port}/${database}`;
  }

  async query<Row>(sql: string, database = 'postgres'): Promise<Row[]> {
    const client = new pg.Client(this.url(database));
    await client.connect();
    try {
      return (await client.query(sql)).rows as Row[];
    } finally {
      await client.end();
    }
  }

  /** The name of a database that holds the data set. Loading restarts the server, so ask before connecting. */
  async ensure(dataset: Dataset): Promise<string> {
    const name = `data_${dataset.name}_${await fingerprint(dataset)}`;
    if ((await this.#databases(name)).length > 0) return name;

    const startedAtMs = Date.now();
    await this.#restart(LOADING);
    try {
      await this.#dropAll(`data_${dataset.name}_`);
      await this.#dropAll('loading');
      await this.query('CREATE DATABASE loading');
      await loadDataset(this.url('loading'), dataset, await this.#firstLoadTodayMs());
      await this.query(`ALTER DATABASE loading RENAME TO ${name}`);
    } finally {
      await this.#restart(MEASURING);
    }
    // Otherwise the kernel would write the data out while something is being timed.
    execFileSync('sync', ['--file-system', this.dataDir]);
    console.log(
      `loaded the data set "${dataset.name}" in ${Math.round((Date.now() - startedAtMs) / 1000)} s`,
    );
    return name;
  }

  /** Connections do not survive it. Returns the function that brings the usual settings back. */
  async restartWith(settings: string): Promise<() => Promise<void>> {
    await this.#restart(`${MEASURING} ${settings}`);
    return () => this.#restart(MEASURING);
  }

  /** Has the kernel drop a database's files from its page cache, which takes no privilege. */
  evictFromKernel(database: string): Promise<void> {
    return this.#ddEachFile(database, 'iflag=nocache', 'count=0');
  }

  readIntoKernel(database: string): Promise<void> {
    return this.#ddEachFile(database, 'of=/dev/null', 'bs=1M');
  }

  async #ddEachFile(database: string, ...operands: string[]): Promise<void> {
    const [row] = await this.query<{ oid: number }>(
      `SELECT oid FROM pg_database WHERE datname = '${database}'`,
    );
    const dir = join(this.dataDir, 'base', String(row!.oid));
    // The many smaller files are catalogues and empty tables. PostgreSQL may remove a file meanwhile.
    execFileSync('find', [
      dir,
      '-ignore_readdir_race',
      '-type',
      'f',
      '-size',
      '+64k',
      '-exec',
      'dd',
      'if={}',
      'status=none',
      ...operands,
      ';',
    ]);
  }

  /** All of a day's data sets end at this time, so that the release's copy of one has the same ids as today's. */
  async #firstLoadTodayMs(): Promise<number> {
    const day = new Date().toDateString();
    await this.query(`CREATE TABLE IF NOT EXISTS first_loads (day text PRIMARY KEY, ms float8);
      INSERT INTO first_loads VALUES ('${day}', ${Date.now()}) ON CONFLICT DO NOTHING`);
    const [row] = await this.query<{ ms: number }>(`SELECT ms FROM first_loads WHERE day = '${day}'`);
    return row!.ms;
  }

  async close(): Promise<void> {
    await this.#server?.stop('SIGINT');
  }

  async #initialise(dir: string): Promise<void> {
    if (existsSync(join(this.dataDir, 'PG_VERSION'))) return;
    await mkdir(this.dataDir, { recursive: true });
    const owner = postgresOwner();
    if (owner) await Promise.all([chmod(dir, 0o755), chown(this.dataDir, owner.uid, owner.gid)]);
    const args = ['-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync', this.dataDir];
    execFileSync(join(this.bin, 'initdb'), args, { ...owner, cwd: '/' });
  }

  async #restart(settings: string): Promise<void> {
    await this.close();
    this.#port = await freePort();
    const all = `${settings} listen_addresses=127.0.0.1 unix_socket_directories= port=${this.#port}`;
    this.#server = await startChildServer(
      join(this.bin, 'postgres'),
      ['-D', this.dataDir, ...all.split(' ').flatMap((setting) => ['-c', setting])],
      { ...postgresOwner(), cwd: this.dataDir, ready: /ready to accept connections/, orphanSignal: 'SIGINT' },
    );
  }

  #databases(prefix: string) {
    return this.query<{ datname: string }>(
      `SELECT datname FROM pg_database WHERE starts_with(datname, '${prefix}')`,
    );
  }

  async #dropAll(prefix: string): Promise<void> {
    for (const { datname } of await this.#databases(prefix)) await this.query(`DROP DATABASE ${datname}`);
  }
}

/** Kept data is loaded again when the schema, its functions or the loader change, and each day, since the log ages. */
async function fingerprint(dataset: Dataset): Promise<string> {
  const hash = createHash('sha256').update(JSON.stringify(dataset)).update(new Date().toDateString());
  hash.update(dataset.isReleased ? basename(RELEASE_ROOT) : JSON.stringify(await readSources()));
  hash.update(await readFile(join(ROOT, 'bench/data/load.ts')));
  return hash.digest('hex').slice(0, 12);
}
