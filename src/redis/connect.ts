import { Cluster, Redis, type RedisOptions } from 'ioredis';

export type RedisClient = Redis | Cluster;

export const COMMAND_TIMEOUT_MS = 1000;
const RECONNECT_MS = 250;

/** A client that fails at once instead of queueing or resending: PostgreSQL can always answer instead. */
export function connectRedis(url: string, isCluster: boolean): RedisClient {
  const options = {
    commandTimeout: COMMAND_TIMEOUT_MS,
    connectTimeout: 2 * COMMAND_TIMEOUT_MS,
    // Drops a connection that has gone silent, which also frees the commands that wait on it.
    socketTimeout: 3 * COMMAND_TIMEOUT_MS,
    maxRetriesPerRequest: 0,
    autoResendUnfulfilledCommands: false,
  } satisfies RedisOptions;
  if (!isCluster) {
    return new Redis(url, { ...options, enableOfflineQueue: false, retryStrategy: () => RECONNECT_MS });
  }

  const { hostname, port, username, password, protocol } = new URL(url);
  return new Cluster([{ host: hostname, port: Number(port || 6379) }], {
    redisOptions: {
      ...options,
      username: decodeURIComponent(username) || undefined,
      password: decodeURIComponent(password) || undefined,
      tls: protocol === 'rediss:' ? {} : undefined,
    },
    enableOfflineQueue: false,
    clusterRetryStrategy: () => RECONNECT_MS,
    slotsRefreshInterval: 2000,
    retryDelayOnFailover: 0,
    retryDelayOnClusterDown: 0,
    maxRedirections: 4,
  });
}
