import pg from 'pg';
import { spawnFreshet, type FreshetProcess } from '../../support/process.js';
import type { Random } from '../random.js';
import type { Report } from '../report.js';
import type { Stores } from './stores.js';
import { until } from './until.js';

export const SECRET = 'a-secret-that-only-the-simulator-uses-0123456789';
/** A connection that an outage broke may be found out a little after it. */
const AFTERMATH_MS = 2000;

export interface Node {
  name: string;
  role: 'api' | 'worker';
  delivery?: string;
  /** Unset while it is down. */
  process?: FreshetProcess;
}

/** Small enough, on one seed or another, that each tier has to answer for the one above it. */
export function chooseSettings(random: Random) {
  return {
    FRESHET_DELIVERY: random.pick(['hybrid', 'hybrid', 'hybrid', 'push', 'push', 'pull']),
    FRESHET_INBOX_SIZE: random.pick([3, 8, 25, 100, 800]),
    FRESHET_RECENT_ENTRIES: random.pick([0, 5, 20, 20, 50, 50, 100_000]),
    FRESHET_PUSH_LIMIT: random.pick([4, 7, 10]),
    FRESHET_CACHE_MB: random.pick([1, 1, 256]),
  };
}

/** One seed's Freshet: two API nodes and two workers. */
export class Fleet {
  readonly apis: Node[] = [1, 2].map((number) => ({ name: `api${number}`, role: 'api' }));
  readonly workers: Node[] = [1, 2].map((number) => ({ name: `worker${number}`, role: 'worker' }));
  /** Resolves once PostgreSQL has finished with every write that a dead node had sent. */
  fence: Promise<unknown> = Promise.resolve();
  readonly #pool: pg.Pool;
  #outages = 0;
  #outageEndedAtMs = -Infinity;

  constructor(
    private readonly stores: Stores,
    private readonly databaseUrl: string,
    readonly settings: ReturnType<typeof chooseSettings>,
    private readonly report: Report,
  ) {
    this.#pool = new pg.Pool({ connectionString: databaseUrl, max: 2 }).on('error', () => undefined);
    this.#pool.on('connect', (client) => client.on('error', () => undefined));
  }

  get nodes() {
    return [...this.apis, ...this.workers];
  }

  /** As a supervisor would, it tries again if PostgreSQL was away. */
  async start(node: Node) {
    const startedAtMs = performance.now();
    const env = {
      ...Object.fromEntries(Object.entries(this.settings).map(([name, value]) => [name, String(value)])),
      DATABASE_URL: `${this.databaseUrl}?application_name=${node.name}`,
      REDIS_URL: this.stores.redisUrl,
      FRESHET_REDIS_CLUSTER: String(this.stores.isCluster),
      FRESHET_JWT_SECRET: SECRET,
      FRESHET_RATE_LIMIT: 'off',
      FRESHET_LOG_LEVEL: 'warn',
    };
    node.delivery = this.settings.FRESHET_DELIVERY;
    const process = await spawnFreshet(['serve', '--role', node.role], { env }).catch((error) => {
      if (!this.hadOutageSince(startedAtMs)) throw error;
    });
    if (!process) return this.start(node);
    node.process = process;
    void process.exited.then(() => {
      const explain = () => `${node.name} ended by itself:\n${process.output().slice(-2000)}`;
      this.report.check('no crash', node.process !== process, explain);
    });
  }

  async stop(node: Node, signal: 'SIGKILL' | 'SIGTERM') {
    const { process } = node;
    if (!process) return;
    node.process = undefined;
    const sessions = `SELECT FROM pg_stat_activity WHERE application_name = '${node.name}'`;
    const stopped = process.stop(signal);
    if (node.role === 'api') {
      this.fence = stopped.then(() => until(async () => (await this.sql(sessions)).length === 0));
    }
    const code = await stopped;
    const explain = () => `${node.name} exited with ${code}:\n${process.output().slice(-2000)}`;
    if (signal === 'SIGTERM') this.report.check('clean exit', code === 0, explain);
    await this.fence;
  }

  /** Marks the only times at which a request may fail. Nothing that happens to Redis is one. */
  async outage(work: () => Promise<unknown>) {
    this.#outages++;
    try {
      await work();
    } finally {
      this.#outages--;
      this.#outageEndedAtMs = performance.now();
    }
  }

  hadOutageSince(timeMs: number) {
    return this.#outages > 0 || this.#outageEndedAtMs + AFTERMATH_MS > timeMs;
  }

  /** For causing faults, never for judging. It waits out a restart. */
  async sql(text: string): Promise<object[]> {
    const startedAtMs = performance.now();
    let rows: object[] | undefined;
    await until(async () => {
      try {
        return (rows = (await this.#pool.query(text)).rows);
      } catch (error) {
        if (!this.hadOutageSince(startedAtMs)) throw error;
      }
    });
    if (!rows) throw new Error('PostgreSQL did not come back.');
    return rows;
  }

  /** A node's series, such as `freshet_timeline_reads_total{tier="redis"}`. */
  async metrics(node: Node) {
    const lines = (await (await fetch(`${node.process!.url}/metrics`)).text()).split('\n');
    return (series: string) =>
      Number(lines.find((line) => line.startsWith(`${series} `))?.slice(series.length) ?? 0);
  }

  /** Adds a node's reads to the report, before they are lost with it. */
  async countTiers(node: Node) {
    const value = await this.metrics(node);
    for (const tier of ['redis', 'partitions', 'history']) {
      this.report.tiers.add(tier, value(`freshet_timeline_reads_total{tier="${tier}"}`));
    }
  }

  async close() {
    for (const { name, process } of this.nodes) {
      const lines = process?.output().split('\n') ?? [];
      const errors = lines.filter((line) => /"level":("error"|50)/.test(line));
      for (const line of errors.slice(-3)) this.report.note(`${name} had logged ${line.slice(0, 1000)}`);
    }
    await Promise.all(this.nodes.map((node) => this.stop(node, 'SIGKILL')));
    await this.fence;
    await this.#pool.end();
  }
}
