import pg from 'pg';
import { expect, onTestFinished, test, vi } from 'vitest';
import { foldCounts } from '../../src/posts/counts.js';
import { freshetForTest } from '../support/freshet.js';
import { call } from '../support/mutate.js';
import { addPosts, numberOf } from '../timeline/crowd.js';

const FIELDS = 'text data likeCount replyCount createdAt media { url } tags author { handle }';

const read = async (person, id) => (await person.run(`{ post(id: "${id}") { ${FIELDS} } }`)).post;

/** Some posts of the author's that the node has only as packed rows, since its room for objects was full. */
async function packedPosts(count) {
  const freshet = await freshetForTest({ role: 'api', redisUrl: undefined, cacheMb: 1 });
  const [author, reader] = await freshet.users('author', 'reader');
  const input = { data: { emoji: '🌊' }, media: [{ url: 'https://example.com/a.png' }] };
  const ids = [];
  for (let n = 0; n < count; n++) ids.push(await author.post(`Grüße "${n}" #river`, input));
  const fromPostgres = await Promise.all(ids.map((id) => read(reader, id)));

  const { posts } = freshet.app.services;
  await addPosts(freshet, author, { count: 400 });
  posts.forgetAll();
  await posts.rows(Array.from({ length: 400 }, (_, n) => n + 1));
  await posts.rows(ids.map(numberOf));
  expect(ids.filter((id) => posts.isCached(numberOf(id)))).toEqual([]);
  return { freshet, author, reader, ids, fromPostgres };
}

test('a packed post reads as it does from PostgreSQL, without a statement for it', async () => {
  const { reader, ids, fromPostgres } = await packedPosts(1);
  const query = vi.spyOn(pg.Client.prototype, 'query');
  onTestFinished(() => query.mockRestore());
  const loads = () => query.mock.calls.filter(([{ name }]) => name?.startsWith('posts.load')).length;

  expect(await read(reader, ids[0])).toEqual(fromPostgres[0]);
  expect(loads()).toBe(0);
  await read(reader, 'post_999');
  expect(loads()).toBe(1);
});

test('a change reaches a packed post', async () => {
  const { author, reader, ids } = await packedPosts(5);
  const [edited, closed, deleted, liked, answered] = ids;
  await call(author, 'editPost', { id: edited, input: { text: 'new' } }, '__typename');
  await call(author, 'editPost', { id: closed, input: { visibility: 'AUTHOR' } }, '__typename');
  await author.deletePost(deleted);
  await reader.like(liked);
  await reader.post('answer', { replyToId: answered });

  expect(await Promise.all(ids.map((id) => read(reader, id)))).toMatchObject([
    { text: 'new' },
    null,
    null,
    { likeCount: 1 },
    { replyCount: 1 },
  ]);
});

test('new totals drop a cached post, unless it has them already', async () => {
  const freshet = await freshetForTest({ role: 'api', redisUrl: undefined });
  const { postgres, posts } = freshet.app.services;
  const [author, fan] = await freshet.users('author', 'fan');
  const [own, foreign] = [await author.post('own'), await author.post('foreign')];
  await read(fan, foreign);

  await fan.like(own);
  // As another node would.
  await freshet.sql('SELECT set_like($1, $2, true, NULL)', [numberOf(fan.id), numberOf(foreign)]);
  await foldCounts(postgres);

  await expect.poll(async () => (await read(fan, foreign)).likeCount).toBe(1);
  expect(posts.isCached(numberOf(own))).toBe(true);
});
