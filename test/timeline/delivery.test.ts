import { describe, expect, test } from 'vitest';
import { freshetForTest, MODES } from '../support/freshet.js';

describe.each(MODES)('%s delivery', (delivery) => {
  test("a post reaches a follower's subscription and timeline, and the author's own", async () => {
    const freshet = await freshetForTest({ delivery });
    const [author, follower, stranger] = await freshet.users('author', 'follower', 'stranger');
    await author.post('before');
    await follower.follow(author);
    const stream = await follower.watch();
    await author.post('after');

    await expect.poll(stream.labels).toEqual(['+ after']);
    expect(await follower.read()).toEqual(['after', 'before']);
    expect(await author.read()).toEqual(['after', 'before']);
    expect(await stranger.read()).toEqual([]);
  });
});
