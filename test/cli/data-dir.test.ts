import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { devSecret } from '../../src/dev/data-dir.js';
import { tryLock } from '../../src/dev/lock.js';
import { temporaryFolder } from './support.js';

test('commands that race to make the secret all get the same one', async () => {
  const dataDir = join(await temporaryFolder(), 'data');
  const secrets = await Promise.all(Array.from({ length: 8 }, () => devSecret(dataDir)));
  expect(new Set(secrets).size).toBe(1);
});

test('a lock never has two holders, and is free again once released', async () => {
  const folder = await temporaryFolder();
  const held = (await Promise.all(Array.from({ length: 8 }, () => tryLock(folder)))).filter(
    (lock) => lock !== null,
  );
  expect(held.length).toBeLessThanOrEqual(1);
  await held[0]?.();

  expect(await tryLock(folder)).not.toBeNull();
  expect(await tryLock(folder)).toBeNull();
});

test.runIf(process.platform === 'linux')(
  "a crashed holder's lock is taken over even if its pid is in use again",
  async () => {
    const folder = join(await temporaryFolder(), 'lock');
    await mkdir(folder);
    await writeFile(join(folder, `${process.pid}-1-00000000`), '');
    expect(await tryLock(folder)).not.toBeNull();
  },
);
