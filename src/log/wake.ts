import type { Logger } from 'pino';
import { randomUUID } from 'node:crypto';
import type { Config } from '../config.js';
import type { RedisCache } from '../redis/cache.js';
import { connectRedis } from '../redis/connect.js';
import { wakeChannel } from '../redis/keys.js';
import { startLoop, type Loop } from '../runtime/loop.js';
import type { Tail } from './tail.js';

const POLL_INTERVAL_MS = 200;
const SUBSCRIBE_INTERVAL_MS = 2000;

/** Keeps the tail moving while nobody reads. Redis makes that prompt; the timer makes it certain. */
export class Waker {
  readonly #nodeId = randomUUID();

  constructor(
    private readonly tail: Tail,
    private readonly redis: RedisCache,
  ) {}

  /** Tells the other nodes that the log has grown. */
  announce(): void {
    void this.redis.attempt((client) => client.publish(wakeChannel, this.#nodeId));
  }

  start(config: Config, logger: Logger): Loop[] {
    const poll = startLoop({ name: 'log tail', intervalMs: POLL_INTERVAL_MS, logger }, async () => {
      await this.tail.barrier();
    });
    return config.redisUrl ? [poll, this.#subscribe(config.redisUrl, config.redisCluster, logger)] : [poll];
  }

  #subscribe(url: string, isCluster: boolean, logger: Logger): Loop {
    const subscriber = connectRedis(url, isCluster);
    // Subscribing again doubles as a ping: it makes a connection that has died silently time out.
    const subscribe = () => void subscriber.subscribe(wakeChannel).catch(() => undefined);
    subscriber.on('error', () => undefined);
    subscriber.on('ready', subscribe);
    subscriber.on('message', (_channel: string, nodeId: string) => {
      if (nodeId !== this.#nodeId) this.tail.barrier().catch(() => undefined);
    });
    const renewal = startLoop({ name: 'wake-ups', intervalMs: SUBSCRIBE_INTERVAL_MS, logger }, () =>
      Promise.resolve(subscribe()),
    );
    return { stop: () => renewal.stop().then(() => subscriber.disconnect()) };
  }
}
