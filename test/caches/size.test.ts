import { expect, test } from 'vitest';
import { parsedJsonBytes } from '../../src/runtime/heap-size.js';
import { UpsertUserDocument } from '../generated/operations.js';
import { freshetForTest } from '../support/freshet.js';
import { addCrowd, addPosts, FIRST_OF_CROWD } from '../timeline/crowd.js';
import { heldBytes, MB } from './heap.js';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** 15 KB as JSON, and 28 times that once parsed. */
const NESTED_LISTS = times(500, () => JSON.parse('['.repeat(14) + ']'.repeat(14)));

test.each(
  Object.entries({
    'nested lists': () => NESTED_LISTS,
    'empty objects': () => times(4000, () => ({})),
    'keys that no other object has': (copy) => times(1000, (n) => ({ [`k${copy}_${n}`]: 1 })),
    'many keys in one object': (copy) => Object.fromEntries(times(1000, (n) => [`k${copy}_${n}`, 0.5])),
    'small numbers as keys': () => times(1000, () => ({ 34: 1 })),
    'fractions among strings': (copy) => times(2000, (n) => (n % 2 ? n + 0.5 : `s${copy}_${n}`)),
    'text of two bytes a character': (copy) => `${copy}界`.padEnd(15_000, 'x'),
  }),
)('the estimate for parsed JSON covers %s', (_, make) => {
  const texts = times(40, (copy) => JSON.stringify(make(copy)));
  const estimate = texts.reduce((sum, text) => sum + parsedJsonBytes(text), 0);
  const before = heldBytes();
  const values = texts.map((text) => JSON.parse(text));
  const held = heldBytes() - before;
  expect(values).toHaveLength(texts.length);
  // The heap's own figure wavers by some tens of kilobytes.
  expect(held).toBeLessThan(estimate + 0.1 * MB);
  expect(held).toBeGreaterThan(estimate / 6);
});

/** What the node holds after the work that it does not hold once its caches are emptied. */
async function cachedBy(settings, work) {
  const freshet = await freshetForTest({ role: 'api', redisUrl: undefined, ...settings });
  await work(freshet);
  const full = heldBytes();
  await freshet.sql('UPDATE feed_head SET identity = gen_random_uuid()');
  await freshet.app.services.tail.barrier();
  return full - heldBytes();
}

test("cached posts do not keep their authors' earlier profiles", async () => {
  const bytes = await cachedBy({ cacheMb: 4 }, async (freshet) => {
    const author = await freshet.user('author');
    await author.run(UpsertUserDocument, { input: { externalId: 'author', data: NESTED_LISTS } });
    for (let round = 0; round < 30; round++) {
      await author.run(`mutation {
        upsertUser(input: { externalId: "author", name: "${round}" }) { user { id } }
        createPost(input: { text: "post" }) { post { author { data } } }
      }`);
    }
  });
  expect(bytes).toBeLessThan(1 * MB);
});

async function readOwnPosts(author, fields) {
  const query = `query ($after: String) { viewer { posts(first: 100, after: $after) {
    edges { node { ${fields} } } pageInfo { endCursor hasNextPage } } } }`;
  for (let pageInfo = { hasNextPage: true, endCursor: null }; pageInfo.hasNextPage;) {
    ({ pageInfo } = (await author.run(query, { after: pageInfo.endCursor })).viewer.posts);
  }
}

// Posts have 38% of the cache, as objects and packed together, and users 15%. Each case reads more than fits.
test.each([
  ['plain', 5000, null, 1.9],
  // These are never packed, and count as the most that their data could take.
  ['with large data', 30, NESTED_LISTS, 1.5],
])('posts fill their share of the cache and no more: %s', async (_, count, data, leastMb) => {
  const bytes = await cachedBy({ cacheMb: 8 }, async (freshet) => {
    const author = await freshet.user('author');
    await addPosts(freshet, author, { count, data });
    await readOwnPosts(
      author,
      'id text data createdAt likeCount author { id handle name avatarUrl createdAt }',
    );
  });
  expect(bytes).toBeLessThan(3.2 * MB);
  expect(bytes).toBeGreaterThan(leastMb * MB);
});

test('a post that is read again gets into a full cache, and thousands that are read once do not push it out', async () => {
  const freshet = await freshetForTest({ role: 'api', redisUrl: undefined, cacheMb: 1 });
  const [first, second] = await freshet.users('first', 'second');
  await addPosts(freshet, first, { count: 1000 });
  await addPosts(freshet, second, { firstId: 1001, count: 3000 });
  const isCached = () => freshet.app.services.posts.isCached(1);
  await readOwnPosts(first, 'id');
  expect(isCached()).toBe(false);

  for (let read = 0; read < 2; read++) await first.run('{ post(id: "post_1") { text } }');
  await readOwnPosts(second, 'id');
  expect(isCached()).toBe(true);
});

test('reactions count towards the share of their posts', async () => {
  const bytes = await cachedBy({ cacheMb: 4 }, async (freshet) => {
    const author = await freshet.user('author');
    await addPosts(freshet, author, { count: 1500 });
    // The costliest kind: V8 shares short strings, such as emoji, between posts.
    await freshet.sql(`
      INSERT INTO post_counts (post_id, reactions) SELECT id, 20 FROM posts;
      INSERT INTO reaction_counts SELECT id, 'a_long_name_of_a_reaction_' || n, 1 FROM posts, generate_series(1, 20) n`);
    await readOwnPosts(author, 'reactions { count }');
  });
  expect(bytes).toBeLessThan(1.7 * MB);
  expect(bytes).toBeGreaterThan(1.1 * MB);
});

test.each([
  ['plain', 10_000, null],
  ['with large data', 20, NESTED_LISTS],
])('users fill their share of the cache and no more: %s', async (_, count, data) => {
  const bytes = await cachedBy({ cacheMb: 25 }, async (freshet) => {
    await addCrowd(freshet, count);
    await freshet.sql('UPDATE users SET data = $1', [data && JSON.stringify(data)]);
    const users = await freshet.app.services.users.getMany(times(count, (n) => FIRST_OF_CROWD + n));
    // As the API does when it is asked for the field.
    users.forEach((user) => user.data?.value);
  });
  expect(bytes).toBeLessThan(3.2 * MB);
  expect(bytes).toBeGreaterThan(1 * MB);
});
