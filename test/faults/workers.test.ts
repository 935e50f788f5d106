import { inject, expect, onTestFinished, test } from 'vitest';
import { freshetForTest } from '../support/freshet.js';
import { spawnFreshet } from '../support/process.js';
import { fanoutDone, served } from '../support/tiers.js';

test('workers share the buckets, and one takes over from another that is killed', async () => {
  const freshet = await freshetForTest({ delivery: 'push', recentEntries: 0 });
  const env = { DATABASE_URL: freshet.config.databaseUrl, REDIS_URL: inject('redisUrl') };
  const rival = await spawnFreshet(['serve', '--role', 'worker'], { env });
  onTestFinished(() => rival.kill());
  await expect.poll(() => freshet.metric('freshet_fanout_buckets')).toBe(8);

  // Consecutive users fall into buckets of different workers.
  const [author, ...readers] = await freshet.users('author', 'one', 'two');
  for (const reader of readers) await reader.follow(author);
  await fanoutDone(freshet);
  const readAll = () => Promise.all(readers.map((reader) => reader.read()));
  await readAll();
  await author.post('shared');
  await fanoutDone(freshet);
  await expect.poll(() => freshet.metric('freshet_inbox_writes_total')).toBe(1);

  await rival.kill();
  await author.post('taken over');
  await fanoutDone(freshet);
  expect(await freshet.metric('freshet_fanout_buckets')).toBe(16);
  expect(await served(freshet, readAll)).toEqual({
    result: Array(2).fill(['taken over', 'shared']),
    tiers: ['redis'],
  });
});
