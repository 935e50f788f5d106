import { join } from 'node:path';
import { readHead } from '../../src/log/read.js';
import { BUCKETS, keys } from '../../src/redis/keys.js';
import { decodeMark } from '../../src/timeline/home/fanout/marks.js';
import { spawnFreshet } from '../../test/support/process.js';
import { range } from '../data/random.js';
import type { Lab } from '../harness/lab.js';
import { NODE_FLAGS } from '../harness/memory.js';
import { SECRET } from '../harness/operations.js';
import { until } from '../harness/until.js';

const PROFILE_PROBE = ['--import', new URL('../harness/profile-probe.js', import.meta.url).href];

/** A build of Freshet, and the parts of it that tell how far its fan-out has got. */
export interface Build {
  /** Its command, if that is not the current sources'. */
  main?: string;
  readHead: typeof readHead;
  BUCKETS: number;
  keys: Pick<typeof keys, 'deliveryMark'>;
  decodeMark: typeof decodeMark;
}

export type Freshet = Awaited<ReturnType<typeof startFreshet>>;

/** `freshet serve` with a Redis of its own and the default settings, but for rate limits and `env`. */
export async function startFreshet(
  lab: Lab,
  databaseName: string,
  name = 'Freshet',
  env: Record<string, string | undefined> = {},
  build: Build = { readHead, BUCKETS, keys, decodeMark },
) {
  const [redis, { role, url }] = await Promise.all([lab.redis(), lab.login(databaseName)]);

  /** The first node, or one more on the same database and Redis. */
  async function startNode(nodeName: string, databaseUrl = url) {
    const profile = lab.profileDir && join(lab.profileDir, `${nodeName.replace(/\W+/g, '-')}.cpuprofile`);
    const child = await spawnFreshet(['serve'], {
      main: build.main,
      nodeArgs: [...NODE_FLAGS, ...(profile ? PROFILE_PROBE : [])],
      env: {
        NODE_ENV: 'production',
        DATABASE_URL: databaseUrl,
        REDIS_URL: redis.url,
        FRESHET_JWT_SECRET: SECRET,
        FRESHET_RATE_LIMIT: 'off',
        BENCH_PROFILE: profile,
        ...env,
      },
    });
    lab.defer(async () => {
      const complaints = child.output().match(/^\{"level":[456]0.*/gm) ?? [];
      for (const line of complaints.slice(0, 3)) console.error(`${nodeName} logged: ${line.slice(0, 600)}`);
      await child.stop();
    });
    return {
      name: nodeName,
      port: Number(new URL(child.url).port),
      nodePid: child.pid,
      child,
      /** Leaves all that came before out of the CPU profile, if one is being taken. */
      restartProfile: () => void (profile && process.kill(child.pid, 'SIGWINCH')),
    };
  }

  const node = await startNode(name);
  const database = lab.connect(lab.cluster.url(databaseName));

  /** Waits until the worker has delivered everything that is committed now. */
  async function drain(): Promise<void> {
    const head = await build.readHead(database);
    const marks = range(build.BUCKETS).map((bucket) => build.keys.deliveryMark(head.cacheGeneration, bucket));
    await until('the fan-out has caught up', async () =>
      (await redis.client.mgetBuffer(marks)).every(
        (mark) => (build.decodeMark(mark)?.deliveredId ?? -1) >= head.id,
      ),
    );
  }

  /** The sum over its labels. */
  async function metric(metricName: string): Promise<number> {
    const text = await (await fetch(`${node.child.url}/metrics`)).text();
    const samples = text.matchAll(new RegExp(`^${metricName}(?:\\{.*\\})? (.+)$`, 'gm'));
    return [...samples].reduce((sum, [, value]) => sum + Number(value), 0);
  }

  await drain();
  return {
    ...node,
    redisPid: redis.pid,
    postgres: { pid: lab.cluster.pid, role },
    database,
    redis: redis.client,
    drain,
    metric,
    databaseUrl: url,
    startNode,
  };
}
