import { expect, test } from 'vitest';
import { ObjectCache } from '../../src/log/object-cache.js';

/** A cache with room for one object, over rows that the test changes. */
function cacheOver(rows) {
  return new ObjectCache({
    maxBytes: 1500,
    packedBytes: 1_000_000,
    bytesOf: () => 1000,
    load: async (ids) => ids.map((id) => ({ id, ...rows[id] })),
    toValue: (stored) => stored,
    onDrop() {},
  });
}

test('a row that is found by another key is kept, unless one changed meanwhile', async () => {
  const cache = cacheOver({ 1: { name: 'new' } });
  await cache.loadBy(async () => {
    cache.invalidate(1);
    return [{ id: 1, name: 'old' }];
  });
  expect(await cache.get(1)).toEqual({ id: 1, name: 'new' });

  await cache.loadBy(async () => [{ id: 2, name: 'found' }]);
  expect(cache.get(2)).toEqual({ id: 2, name: 'found' });
});

test('one turn unpacks only so much, and the rest is loaded', async () => {
  const ids = Array.from({ length: 200 }, (_, n) => n + 1);
  const cache = cacheOver(Object.fromEntries(ids.map((id) => [id, { text: 'x'.repeat(4000) }])));
  await cache.getMany(ids);

  const rows = ids.map((id) => cache.get(id));
  const atHand = rows.filter((row) => !(row instanceof Promise));
  expect(atHand.length).toSatisfy((count) => count > 100 && count < 130);
  expect((await Promise.all(rows)).map(({ id }) => id)).toEqual(ids);
});
