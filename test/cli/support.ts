import { mkdtemp, rm } from 'node:fs/promises';
import { get, type IncomingHttpHeaders } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { spawnFreshet, type CommandOptions } from '../support/process.js';

export const SECRET = 'a secret for tests, of 32 characters or more';

/** A folder that lasts for the current test. */
export async function temporaryFolder() {
  const folder = await mkdtemp(join(tmpdir(), 'freshet-test-'));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

/** A process that lasts for the current test. */
export async function spawnForTest(args: string[], options: CommandOptions) {
  const freshet = await spawnFreshet(args, options);
  onTestFinished(() => freshet.kill());
  return freshet;
}

/** Unlike `fetch`, this sends any header as given, Host included. */
export function getWith(url: string, headers: Record<string, string> = {}) {
  return new Promise<{ status?: number; headers: IncomingHttpHeaders; body: string }>((resolve, reject) => {
    get(url, { headers, agent: false }, async (response) =>
      resolve({ status: response.statusCode, headers: response.headers, body: await text(response) }),
    ).on('error', reject);
  });
}

export async function demoUsers(
  url: string,
): Promise<Record<'externalId' | 'handle' | 'name' | 'token', string>[]> {
  return JSON.parse((await getWith(`${url}/demo/session`)).body).users;
}
