import { once } from 'node:events';
import { Cluster } from 'ioredis';
import type { Logger } from 'pino';
import type { Config } from '../config.js';
import { startLoop, type Loop } from '../runtime/loop.js';
import { COMMAND_TIMEOUT_MS, connectRedis, type RedisClient } from './connect.js';

const PROBE_INTERVAL_MS = 100;
const REFUSAL_LOG_INTERVAL_MS = 10_000;

/**
 * Redis as something that may not answer. After one failure nobody waits for it again until a
 * background probe has heard from it. Without a URL it never answers.
 */
export class RedisCache {
  readonly #client: RedisClient | undefined;
  readonly #probe: Loop | undefined;
  #isUp = false;
  #refusalLoggedAtMs = -Infinity;

  constructor(
    config: Pick<Config, 'redisUrl' | 'redisCluster'>,
    private readonly logger: Logger,
  ) {
    if (!config.redisUrl) return;
    this.#client = connectRedis(config.redisUrl, config.redisCluster);
    this.#client.on('error', (error) => this.#markDown(error));
    this.#probe = startLoop({ name: 'redis probe', intervalMs: PROBE_INTERVAL_MS, logger }, () =>
      this.#ping(),
    );
  }

  get isConfigured(): boolean {
    return this.#client !== undefined;
  }

  get isUp(): boolean {
    return this.#isUp;
  }

  /** Gives a healthy Redis the moment that it needs to connect, so that the first requests use it. */
  async start(): Promise<void> {
    if (!this.#client) return;
    try {
      if (this.#client.status !== 'ready') {
        await once(this.#client, 'ready', { signal: AbortSignal.timeout(2 * COMMAND_TIMEOUT_MS) });
      }
      await this.#ping();
    } catch (err) {
      this.logger.warn({ err }, 'Redis does not answer; serving from PostgreSQL until it does');
    }
  }

  /** The result of `work`, which must do nothing but talk to Redis, or undefined if Redis fails. */
  async attempt<Result>(work: (client: RedisClient) => Promise<Result>): Promise<Result | undefined> {
    if (!this.#isUp || !this.#client) return undefined;
    try {
      gatherWrites(this.#client);
      return await work(this.#client);
    } catch (error) {
      // A Redis that refuses a command, as it does when it is full, still answers quickly.
      if (error instanceof Error && error.name === 'ReplyError') this.#logRefusal(error);
      else this.#markDown(error);
      return undefined;
    }
  }

  async close(): Promise<void> {
    this.#isUp = false;
    const stopped = this.#probe?.stop();
    this.#client?.disconnect();
    await stopped;
    this.#isUp = false;
  }

  async #ping(): Promise<void> {
    const client = this.#client;
    if (this.#isUp || client?.status !== 'ready') return;
    const nodes = client instanceof Cluster ? client.nodes('master') : [client];
    const answers = await Promise.allSettled(nodes.map((node) => node.ping()));
    if (this.#isUp || answers.some(({ status }) => status === 'rejected')) return;
    this.#isUp = true;
    this.logger.info('Redis is in use');
  }

  #markDown(err: unknown): void {
    if (this.#isUp) this.logger.warn({ err }, 'Redis failed; serving from PostgreSQL until it answers');
    this.#isUp = false;
  }

  #logRefusal(err: Error): void {
    if (performance.now() - this.#refusalLoggedAtMs < REFUSAL_LOG_INTERVAL_MS) return;
    this.#refusalLoggedAtMs = performance.now();
    this.logger.warn({ err }, 'Redis refused a command');
  }
}

/** The reads that shared a barrier all ask Redis in the same turn. This sends their commands in one write. */
function gatherWrites(client: RedisClient): void {
  if (client instanceof Cluster || client.stream.writableCorked) return;
  const { stream } = client;
  stream.cork();
  process.nextTick(() => stream.uncork());
}
