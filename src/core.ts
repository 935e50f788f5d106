import type { Logger } from 'pino';
import type { Registry } from 'prom-client';
import { cacheBytes } from './cache-shares.js';
import type { Config } from './config.js';
import { Feeds } from './feeds/feeds.js';
import { Viewers } from './graph/viewers.js';
import { Appender } from './log/appender.js';
import { Deadlines } from './log/deadlines.js';
import { Tail } from './log/tail.js';
import { Waker } from './log/wake.js';
import { Poller } from './poller.js';
import type { Postgres } from './postgres/postgres.js';
import { Posts } from './posts/posts.js';
import { Reposts } from './posts/reposts.js';
import type { RedisCache } from './redis/cache.js';
import { Replicas } from './replicas/replicas.js';
import { Users } from './users/users.js';

export interface Connections {
  config: Config;
  logger: Logger;
  registry: Registry;
  postgres: Postgres;
  redis: RedisCache;
}

/** What every feature stands on: the log, and the caches that its tail keeps current. */
export interface Core extends Connections {
  tail: Tail;
  replicas: Replicas;
  waker: Waker;
  poller: Poller;
  deadlines: Deadlines;
  log: Appender;
  users: Users;
  viewers: Viewers;
  feeds: Feeds;
  posts: Posts;
  reposts: Reposts;
}

export async function openCore(connections: Connections): Promise<Core> {
  const { config, logger, registry, postgres, redis } = connections;
  const tail = await Tail.open(postgres.forBarrier);
  const replicas = new Replicas(connections, tail);
  const deadlines = new Deadlines(tail);
  const waker = new Waker(tail, redis);
  const users = new Users(postgres, replicas, tail, cacheBytes(config, 'users'));
  const viewers = new Viewers(replicas, redis, tail, registry, cacheBytes(config, 'viewers'));
  const feeds = new Feeds(postgres, tail, cacheBytes(config, 'feeds'));
  return {
    ...connections,
    tail,
    replicas,
    waker,
    poller: new Poller(postgres, tail, logger),
    deadlines,
    log: new Appender(postgres.forLog, deadlines, () => waker.announce()),
    users,
    viewers,
    feeds,
    posts: new Posts(replicas, tail, { users, viewers, feeds }, cacheBytes(config, 'posts')),
    reposts: new Reposts(replicas, tail, cacheBytes(config, 'reposts')),
  };
}
