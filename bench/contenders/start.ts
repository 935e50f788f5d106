import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'esbuild';
import { ROOT } from '../../scripts/assets.js';
import { startChildServer } from '../../src/dev/child-server.js';
import type { Lab } from '../harness/lab.js';
import { NODE_FLAGS } from '../harness/memory.js';
import { PAGE_SIZE, POST_FIELDS, SECRET } from '../harness/operations.js';

const CONTENDERS = join(ROOT, 'bench/contenders');

export const startUsual = (lab: Lab, database: string) =>
  start(lab, database, 'The usual stack', 'usual/server');

/** Its schema is its own, so it comes with the query to ask. */
export async function startPostgraphile(
  lab: Lab,
  database: string,
  query = `query Page { timeline(size: ${PAGE_SIZE}) { ${POST_FIELDS} } }`,
) {
  await lab.cluster.query(await readFile(join(CONTENDERS, 'postgraphile.sql'), 'utf8'), database);
  const server = await start(lab, database, 'PostGraphile', 'postgraphile');
  return { ...server, query };
}

export async function startTuned(lab: Lab, database: string) {
  const redis = await lab.redis();
  const server = await start(lab, database, 'The tuned stack', 'tuned/server', { REDIS_URL: redis.url });
  return { ...server, redisPid: redis.pid };
}

/** Compiles the contender first, so that like Freshet it runs as plain JavaScript with no loader. */
async function start(lab: Lab, database: string, name: string, entry: string, env = {}) {
  const outfile = join(ROOT, 'bench/node_modules/.cache', `${entry}.mjs`);
  const entryPoints = [join(CONTENDERS, `${entry}.ts`)];
  await build({
    entryPoints,
    outfile,
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    target: 'node20',
  });
  const { role, url } = await lab.login(database);
  const child = await startChildServer(process.execPath, [...NODE_FLAGS, outfile], {
    env: { ...process.env, NODE_ENV: 'production', DATABASE_URL: url, JWT_SECRET: SECRET, ...env },
    ready: /listening on (\d+)\n/,
  });
  lab.defer(() => child.stop('SIGKILL'));
  return {
    name,
    port: Number(child.announcement[1]),
    nodePid: child.pid,
    postgres: { pid: lab.cluster.pid, role },
    child,
  };
}
