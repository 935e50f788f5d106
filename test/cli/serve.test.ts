import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { quickBuild } from '../../scripts/quick-build.js';
import { startChildServer } from '../../src/dev/child-server.js';
import { freePort } from '../../src/dev/ports.js';
import { signToken } from '../../src/server/tokens.js';
import {
  CommandsHomeDocument,
  CommandsPostDocument,
  CommandsSignUpDocument,
} from '../generated/operations.js';
import { Client } from '../support/client.js';
import { createDatabase } from '../support/database.js';
import { environment, READY, runFreshet } from '../support/process.js';
import { getWith, SECRET, spawnForTest } from './support.js';

test('it migrates, serves, logs JSON, and exits with 0 on SIGTERM', async () => {
  const DATABASE_URL = await createDatabase({ isMigrated: false });
  const serve = await spawnForTest(['serve'], { env: { DATABASE_URL, FRESHET_JWT_SECRET: SECRET } });
  const token = await signToken(SECRET, { subject: 'ada' });
  await new Client(serve.url, token).run(CommandsSignUpDocument, { name: 'ada' });
  await new Client(serve.url, token).run(CommandsPostDocument, { text: 'Served' });
  const { timeline } = await new Client(serve.url, token).run(CommandsHomeDocument);
  expect(timeline?.edges.map(({ node }) => node.post.text)).toEqual(['Served']);

  expect((await getWith(`${serve.url}/graphql`, { accept: 'text/html' })).body).toContain('data-session=""');
  expect((await getWith(`${serve.url}/demo/session`)).status).toBe(404);

  expect(await serve.stop('SIGTERM')).toBe(0);
  const lines = serve.output().trim().split('\n');
  expect(lines.map((line) => JSON.parse(line))).toContainEqual(
    expect.objectContaining({ url: serve.url, role: 'all', delivery: 'pull' }),
  );
});

test('a worker needs no key and serves no API', async () => {
  const worker = await spawnForTest(['serve', '--role', 'worker'], {
    env: { DATABASE_URL: await createDatabase() },
  });
  expect((await getWith(`${worker.url}/readyz`)).status).toBe(200);
  expect((await getWith(`${worker.url}/graphql`)).status).toBe(404);
  expect(await worker.stop('SIGINT')).toBe(0);
});

test('it refuses to start without a key', async () => {
  const { code, stderr } = await runFreshet(['serve'], { env: { DATABASE_URL: await createDatabase() } });
  expect(stderr).toMatch(/^Set FRESHET_JWT_SECRET .* or FRESHET_JWKS_URL.*\n$/);
  expect(code).toBe(1);
});

test('a port in use is one line, and the process ends', async () => {
  const holder = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void holder.close());
  await once(holder, 'listening');
  const PORT = String((holder.address() as AddressInfo).port);
  const env = { DATABASE_URL: await createDatabase(), FRESHET_JWT_SECRET: SECRET, PORT };
  const { code, stderr } = await runFreshet(['serve'], { env });
  expect(stderr).toMatch(new RegExp(`^Cannot listen on 127.0.0.1:${PORT}: it is in use.*\n$`));
  expect(code).toBe(1);
});

test('`migrate` applies each migration once', async () => {
  const env = { DATABASE_URL: await createDatabase({ isMigrated: false }) };
  expect((await runFreshet(['migrate'], { env })).stdout).toMatch(/^Applied 0001_/);
  expect(await runFreshet(['migrate'], { env })).toEqual({
    code: 0,
    stdout: 'The database is up to date.\n',
    stderr: '',
  });
});

test('an unreachable PostgreSQL is one line, without the password', async () => {
  const address = `127.0.0.1:${await freePort()}`;
  const { code, stderr } = await runFreshet(['migrate'], {
    env: { DATABASE_URL: `postgresql://me:hunter2@${address}/db` },
  });
  expect(stderr).toMatch(new RegExp(`^Cannot reach PostgreSQL at ${address} .*\n$`));
  expect(stderr).not.toContain('hunter2');
  expect(code).toBe(1);
});

test("under npx, it ends when npm's shell is ended", async () => {
  const env = { DATABASE_URL: await createDatabase(), PORT: '0', npm_lifecycle_script: 'freshet' };
  const command = [process.execPath, await quickBuild(), 'serve', '--role', 'worker'];
  const shell = await startChildServer('/bin/sh', ['-c', '"$@"; :', 'sh', ...command], {
    env: environment(env),
    ready: READY,
  });
  await shell.stop();
  await expect(getWith(`${shell.announcement[1]}/healthz`)).rejects.toThrow('ECONNREFUSED');
});
