import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_TEXT_BYTES, TextRing } from '../../src/runtime/text-ring.js';

const LOG_ID = 1_800_000_000_000 * 2048;

test('a ring gives the last text that was set for an id, or nothing', () => {
  const id = fc.oneof(
    fc.nat(20),
    fc.nat(20).map((n) => LOG_ID + 2048 * n),
  );
  const step = fc.tuple(
    fc.constantFrom('get', 'get', 'set', 'set', 'delete'),
    id,
    fc.string({ unit: 'binary', maxLength: 120, size: 'max' }),
  );
  const steps = fc.array(step, { maxLength: 300, size: 'max' });
  // Rings of one segment, and of several.
  const size = fc.oneof(fc.integer({ min: 1, max: 5000 }), fc.integer({ min: 18_000, max: 30_000 }));
  let hits = 0;
  fc.assert(
    fc.property(size, steps, (bytes, all) => {
      const ring = new TextRing(bytes);
      const model = new Map();
      for (const [verb, key, text] of all) {
        if (verb !== 'get') {
          for (const side of [ring, model]) side[verb](key, text);
          continue;
        }
        const found = ring.get(key);
        expect([undefined, model.get(key)]).toContain(found);
        if (found !== undefined) hits++;
      }
    }),
    { seed: 1, numRuns: 200 },
  );
  expect(hits).toBeGreaterThan(1000);
});

test('a ring keeps most of what fits, and whatever keeps being read', () => {
  const ring = new TextRing(1_000_000);
  const ids = Array.from({ length: 20_000 }, (_, n) => LOG_ID + 2048 * 13 * n);
  for (const [n, id] of ids.entries()) {
    ring.set(id, String(id).padEnd(400));
    if (n % 100 === 0) expect(ring.get(LOG_ID)).toBe(String(LOG_ID).padEnd(400));
  }
  const kept = (some) => some.filter((id) => ring.get(id)).length;
  expect(kept(ids.slice(-1500))).toBeGreaterThan(1400);
  expect(kept(ids.slice(1, -2500))).toBe(0);
});

test('a ring takes its memory as it fills, and no more than it may', () => {
  const ring = new TextRing(1_000_000);
  ring.set(0, 'x'.repeat(MAX_TEXT_BYTES + 1));
  expect(ring.bytes).toBe(0);
  ring.set(0, 'first');
  expect(ring.bytes).toBeLessThan(130_000);
  for (let id = 1; id < 5000; id++) ring.set(id, 'x'.repeat(400));
  expect(ring.bytes / 1_000_000).toBeCloseTo(1, 3);
});

test('a text that is too long takes the place of the one before, and is not kept', () => {
  const ring = new TextRing(100_000);
  ring.set(1, 'x'.repeat(MAX_TEXT_BYTES));
  expect(ring.get(1)).toHaveLength(MAX_TEXT_BYTES);
  ring.set(1, 'é'.repeat(MAX_TEXT_BYTES / 2 + 1));
  expect(ring.get(1)).toBeUndefined();
});
