import { expect, onTestFinished, test, vi } from 'vitest';
import { ObjectCache } from '../../src/log/object-cache.js';

const idsUpTo = (count) => Array.from({ length: count }, (_, n) => n + 1);

/** A cache of 2 MB over rows that the test changes. An object counts as 1,000 bytes, unless it says otherwise. */
function cacheOver(rows) {
  return new ObjectCache({
    maxBytes: 2_000_000,
    packedShare: 0.5,
    bytesOf: ({ bytes = 1000 }) => bytes,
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
  const ids = idsUpTo(200);
  const cache = cacheOver(
    Object.fromEntries(ids.map((id) => [id, { text: 'x'.repeat(4000), bytes: 800_000 }])),
  );
  await cache.getMany(ids);

  const rows = ids.map((id) => cache.get(id));
  const atHand = rows.filter((row) => !(row instanceof Promise));
  expect(atHand.length).toSatisfy((count) => count > 100 && count < 130);
  expect((await Promise.all(rows)).map(({ id }) => id)).toEqual(ids);
});

test('objects have the whole cache for as long as they are enough for what is read', async () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => vi.useRealTimers());
  const [few, many] = [idsUpTo(1500), idsUpTo(10_000)];
  const cache = cacheOver(Object.fromEntries(many.map((id) => [id, { text: 'x'.repeat(150) }])));
  const objects = (ids) => ids.filter((id) => cache.peek(id)).length;
  async function readForTenMinutes(ids) {
    await cache.getMany(ids);
    vi.advanceTimersByTime(10 * 60_000);
    await cache.getMany(ids);
  }

  await readForTenMinutes(few);
  expect(objects(few)).toBe(1500);

  for (let period = 0; period < 2; period++) await readForTenMinutes(many);
  expect(objects(many)).toSatisfy((count) => count > 900 && count < 930);

  await readForTenMinutes(few);
  expect(objects(few)).toBeLessThan(930);
  await readForTenMinutes(few);
  await cache.getMany(few);
  expect(objects(few)).toBe(1500);
});

test('a row that is larger than what packed rows leave pushes out no other', async () => {
  const ids = idsUpTo(10_000);
  const rows = Object.fromEntries(ids.map((id) => [id, { text: 'x'.repeat(150) }]));
  const cache = cacheOver({ ...rows, 20_000: { bytes: 1_000_000 } });
  await cache.getMany(ids);
  const kept = ids.filter((id) => cache.peek(id));

  for (let read = 0; read < 3; read++) await cache.get(20_000);
  expect(kept.length).toBeGreaterThan(900);
  expect(ids.filter((id) => cache.peek(id))).toEqual(kept);
});

test('rows that are too long to pack leave objects all the room', async () => {
  const ids = idsUpTo(2500);
  const cache = cacheOver(Object.fromEntries(ids.map((id) => [id, { text: 'x'.repeat(5000) }])));
  await cache.getMany(ids);
  expect(ids.filter((id) => cache.peek(id))).toHaveLength(1920);
});
