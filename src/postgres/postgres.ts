import { createHash } from 'node:crypto';
import { PrismaPg } from '@prisma/adapter-pg';
import pg from 'pg';
import type { Logger } from 'pino';
import { VARIABLES, type Config } from '../config.js';
import { connectionOptions } from './connection.js';
import { PrismaClient } from './generated/client.js';
import { isTimeout } from './outage.js';
import { Pool } from './pool.js';
import { inSchema } from './schema-name.js';

/** Hand-written SQL, with the type of its rows. It names tables and functions as `freshet.posts`. */
export interface Statement<Row> {
  /** For people: it shows in pg_prepared_statements. */
  readonly name: string;
  readonly text: string;
  /** It reads the log's partitions, so a standby must prove that it has those too. */
  readonly readsPartitions?: boolean;
  readonly row?: Row;
}

export function statement<Row = never>(name: string, text: string): Statement<Row> {
  return { name, text };
}

export interface Queryable {
  query<Row>(statement: Statement<Row>, values?: unknown[]): Promise<Row[]>;
}

export type PostgresSettings = Pick<Config, 'databaseUrl' | 'databasePoolSize' | 'preparedStatements'> & {
  /** As `migrate` found it. */
  databaseSchema: string;
};

/** How long a node waits for an answer. A command waits for as long as it takes. */
export const TIMEOUTS_MS = { barrier: 4000, log: 9000, other: 20_000 };

/** A smaller pool cannot spare two connections. */
const MIN_SIZE_TO_RESERVE = 4;

// SQLSTATE: a prepared statement exists already, or does not exist. Neither has run anything.
const POOLER_CODES = ['42P05', '26000'];

/** Every bigint that Freshet stores fits in 53 bits, so its own statements read them as numbers. */
export const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);

/** This process's connections, shared by Prisma and by the hand-written statements. */
export class Postgres implements Queryable {
  readonly schema: string;
  readonly pool: pg.Pool;
  readonly prisma: PrismaClient;
  /** On a node, each has a connection of its own, so that no number of slow reads can hold it up. */
  readonly forBarrier: Queryable;
  readonly forLog: Queryable;
  readonly #pools: Pool[] = [];
  readonly #localized = new WeakMap<Statement<unknown>, { name: string; text: string }>();
  #prepares: boolean;

  constructor(
    settings: PostgresSettings,
    private readonly logger: Logger,
    { isNode = false } = {},
  ) {
    const { databaseUrl, databasePoolSize, databaseSchema, preparedStatements } = settings;
    this.schema = databaseSchema;
    this.#prepares = preparedStatements;
    const open = (max: number) => {
      const timeout = isNode ? TIMEOUTS_MS.other : undefined;
      const pool = new Pool({ ...connectionOptions(databaseUrl), max, query_timeout: timeout }, logger);
      this.#pools.push(pool);
      return pool;
    };
    const reserves = isNode && databasePoolSize >= MIN_SIZE_TO_RESERVE;
    this.pool = open(reserves ? databasePoolSize - 2 : databasePoolSize);
    this.prisma = new PrismaClient({ adapter: new PrismaPg(this.pool, { schema: databaseSchema }) });
    this.forBarrier = this.#watchdog(reserves ? open(1) : this.pool);
    this.forLog = this.#on(reserves ? open(1) : this.pool, TIMEOUTS_MS.log);
  }

  query<Row>(statement: Statement<Row>, values?: unknown[]): Promise<Row[]> {
    return this.#run(this.pool, statement, values);
  }

  /** The shared pool, for statements that should fail sooner than others. */
  withTimeout(timeoutMs: number): Queryable {
    return this.#on(this.pool, timeoutMs);
  }

  /**
   * For commands. A node does each write in one statement, since it would hold its locks if it froze between two.
   * `work` must query through its argument alone: the pool may have just one connection.
   */
  async transaction<Result>(work: (tx: Queryable) => Promise<Result>, begin = 'BEGIN'): Promise<Result> {
    const client = await this.pool.connect();
    // Unprepared: behind a pooler, the error that reveals it would end the transaction.
    const query = async <Row>({ text }: Statement<Row>, values?: unknown[]) =>
      (await client.query({ text: inSchema(text, this.schema), values, types })).rows as Row[];
    let isBroken = false;
    try {
      await client.query(begin);
      const result = await work({ query });
      await client.query('COMMIT');
      return result;
    } catch (error) {
      await client.query('ROLLBACK').catch(() => (isBroken = true));
      throw error;
    } finally {
      client.release(isBroken);
    }
  }

  /** Fails the statements under way. Later ones get new connections. */
  dropConnections(): void {
    for (const pool of this.#pools) pool.dropConnections();
  }

  async close(): Promise<void> {
    await this.prisma.$disconnect();
    await Promise.all(this.#pools.map((pool) => pool.end()));
  }

  #on(pool: pg.Pool, timeoutMs: number): Queryable {
    return { query: (statement, values) => this.#run(pool, statement, values, timeoutMs) };
  }

  /**
   * The barrier's statement is tiny and frequent. If it gets no answer, the server has most likely gone without
   * closing its connections, as in a failover, and each of the others would cost a timeout of its own to find out.
   */
  #watchdog(pool: pg.Pool): Queryable {
    return {
      query: (statement, values) =>
        this.#run(pool, statement, values, TIMEOUTS_MS.barrier).catch((error: unknown) => {
          if (isTimeout(error)) this.dropConnections();
          throw error;
        }),
    };
  }

  async #run<Row>(
    pool: pg.Pool,
    statement: Statement<Row>,
    values?: unknown[],
    timeoutMs?: number,
  ): Promise<Row[]> {
    const { name, text } = this.#localize(statement);
    const isPrepared = this.#prepares;
    const query = { name: isPrepared ? name : undefined, text, values, types, query_timeout: timeoutMs };
    try {
      return (await pool.query(query)).rows as Row[];
    } catch (error) {
      const isLost = error instanceof pg.DatabaseError && POOLER_CODES.includes(error.code ?? '');
      if (!isPrepared || !isLost) throw error;
      this.#stopPreparing();
      return this.#run(pool, statement, values, timeoutMs);
    }
  }

  /**
   * A pooler shares sessions between installations and releases, so a name that did not depend on the text could
   * run another's statement.
   */
  #localize(statement: Statement<unknown>): { name: string; text: string } {
    let localized = this.#localized.get(statement);
    if (!localized) {
      const text = inSchema(statement.text, this.schema);
      const digest = createHash('sha256').update(text).digest('hex').slice(0, 16);
      this.#localized.set(
        statement,
        (localized = { name: `${statement.name.slice(0, 40)} ${digest}`, text }),
      );
    }
    return localized;
  }

  #stopPreparing(): void {
    if (!this.#prepares) return;
    this.#prepares = false;
    this.logger.warn(
      'A pooler between Freshet and PostgreSQL loses prepared statements, so this process goes on without them. ' +
        `Set ${VARIABLES.preparedStatements[0]}=false to start that way.`,
    );
  }
}
