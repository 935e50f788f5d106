import { Redis } from 'ioredis';
import { migrate } from '../../../src/postgres/migrate.js';
import { startPostgres, startRedis, startRedisCluster, type RedisServer } from '../../support/servers.js';
import { cloneDatabase, sql } from '../../support/sql.js';

/** A post whose text ends in this word holds its commit, and with it the log, for a while. */
export const SLOW = 'slow';

const SLOW_COMMITS = `
  CREATE FUNCTION linger() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM pg_sleep(0.25); RETURN NULL; END $$;
  CREATE CONSTRAINT TRIGGER linger AFTER INSERT ON posts INITIALLY DEFERRED
  FOR EACH ROW WHEN (NEW.text LIKE '% ${SLOW}') EXECUTE FUNCTION linger()`;

export type Stores = Awaited<ReturnType<typeof startStores>>;

/** PostgreSQL and Redis, which serve one seed after another. */
export async function startStores(isCluster: boolean) {
  // Only processes crash here, never the machine, so what PostgreSQL has written is safe without fsync.
  const settings = { fsync: 'off', full_page_writes: 'off', shared_buffers: '32MB' };
  const [postgres, redis] = await Promise.all([
    startPostgres({ settings }),
    isCluster ? startRedisCluster({ replicas: 1 }) : startRedis(),
  ]);
  const redisNodes = 'nodes' in redis ? redis.nodes : [redis];
  const template = await cloneDatabase(postgres.url, 'template0', 'migrated');
  await migrate(template);
  await sql(template, SLOW_COMMITS);

  async function masters() {
    const roles = await Promise.all(redisNodes.map((node) => command<string[]>(node, 'ROLE')));
    return redisNodes.filter((_, index) => roles[index][0] === 'master');
  }

  async function flushRedis() {
    for (const master of await masters()) await command(master, 'FLUSHALL');
  }

  return {
    postgres,
    databaseUrl: new URL('simulated', postgres.url).href,
    redisUrl: redis.url,
    redisNodes,
    isCluster,
    masters,
    flushRedis,

    /** Replaces the database with an empty one. To running nodes, that is a restore from an old backup. */
    async reset() {
      await sql(postgres.url, 'DROP DATABASE IF EXISTS simulated WITH (FORCE)');
      await cloneDatabase(postgres.url, 'migrated', 'simulated');
    },

    close: () => Promise.all([postgres.close(), redis.close()]),
  };
}

/** On connections of its own, since the server may have been restarted. */
export async function withRedis<Result>(server: RedisServer, work: (client: Redis) => Promise<Result>) {
  const client = new Redis(server.url).on('error', () => undefined);
  try {
    return await work(client);
  } finally {
    client.disconnect();
  }
}

export function command<Reply = string>(server: RedisServer, name: string, ...args: (string | number)[]) {
  return withRedis(server, (client) => client.call(name, ...args) as Promise<Reply>);
}
