import { randomBytes } from 'node:crypto';
import { startChildServer } from './child-server.js';
import type { Defer } from './cleanup.js';
import { freePort } from './ports.js';
import { findRedis } from './programs.js';

/** Starts a Redis that only this process can use and that saves nothing. Returns its URL, or why there is none. */
export async function startPrivateRedis(
  dataDir: string,
  defer: Defer,
): Promise<{ url: string; problem?: never } | { url?: never; problem: string }> {
  const program = findRedis();
  if (!program) return { problem: 'neither redis-server (7 or later) nor valkey-server is on PATH' };

  const port = await freePort();
  const password = randomBytes(24).toString('hex');
  const settings = [
    'bind 127.0.0.1',
    `port ${port}`,
    `requirepass ${password}`,
    'save ""',
    'maxmemory 512mb',
    'maxmemory-policy allkeys-lru',
  ];
  try {
    // In a folder of ours, since Redis loads any dump.rdb that lies where it runs.
    const server = await startChildServer(program, ['-'], {
      cwd: dataDir,
      input: `${settings.join('\n')}\n`,
      ready: /Ready to accept connections/,
    });
    defer(() => server.stop());
    return { url: `redis://:${password}@127.0.0.1:${port}` };
  } catch (error) {
    return { problem: `${program} did not start (${(error as Error).message.trim().split('\n').at(-1)})` };
  }
}
