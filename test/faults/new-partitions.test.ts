// PostgreSQL shows a commit to others a moment before it tells them of the partition that it attached. No test can
// hold that moment open, so this one makes many of them, while busy readers get in the writer's way.
import { expect, test } from 'vitest';
import { readHead, readLog } from '../../src/log/read.js';
import { shiftClock } from '../support/clock.js';
import { freshetForTest } from '../support/freshet.js';

const DAYS = 150;
const READERS = 8;

test('no reader of the log passes over the write that made a partition', async () => {
  const freshet = await freshetForTest({ role: 'api', redisUrl: undefined });
  const { postgres } = freshet.app.services;
  const [author] = await freshet.users('author');
  const start = await readHead(postgres);
  let isWriting = true;

  async function write() {
    for (let day = 1; day <= DAYS; day++) {
      await shiftClock(freshet, day);
      await author.post(`day ${day}`);
    }
  }

  async function countPosts() {
    let position = start.id;
    let posts = 0;
    for (let isLast = false; !isLast;) {
      isLast = !isWriting;
      const { head, events } = await readLog(postgres, position, DAYS);
      posts += events?.length ?? 0;
      position = head.id;
    }
    return posts;
  }

  const [, ...counts] = await Promise.all([
    write().finally(() => (isWriting = false)),
    ...Array.from({ length: READERS }, countPosts),
  ]);
  expect(counts).toEqual(Array(READERS).fill(DAYS));
});
