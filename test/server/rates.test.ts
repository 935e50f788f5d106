import { randomUUID } from 'node:crypto';
import { expect, inject, onTestFinished, test, vi } from 'vitest';
import { startRedis } from '../support/servers.js';
import { codeOf, post } from './clients.js';
import { bearer, startToyServer } from './toy-server.js';

const READ = { query: '{ me }' };
const writes = (count) => ({
  query: `mutation { ${Array.from({ length: count }, (_, n) => `a${n}: append(text: "x")`).join(' ')} }`,
});
const startNode = (
  rateLimit,
  redis = { redisUrl: inject('redisUrl'), redisCluster: inject('redisCluster') },
) => startToyServer({ rateLimit, ...redis });
const countServed = async (count, ask) =>
  (await Promise.all(Array.from({ length: count }, (_, n) => ask(n)))).filter((result) => !result.errors)
    .length;

test('nodes and transports share the limit of each user, and say when to come back', async () => {
  const [one, two] = await Promise.all([startNode({ reads: 10 }), startNode({ reads: 10 })]);
  const user = await bearer(randomUUID());
  const clients = [await one.client('http', user), await two.client('socket', user)];
  expect(await countServed(30, (n) => clients[n % 2](READ))).toBe(10);

  const { status, headers, body } = await two.post(READ, user);
  const { code, retryAfterSeconds } = body.errors[0].extensions;
  expect([status, code, headers.get('retry-after')]).toEqual([
    429,
    'RATE_LIMITED',
    String(retryAfterSeconds),
  ]);
  expect(retryAfterSeconds).toSatisfy((seconds) => seconds >= 1 && seconds <= 60);
  expect(codeOf(await clients[1]({ query: 'subscription { things { id } }' }))).toBe('RATE_LIMITED');

  expect((await one.post(writes(1), user)).status).toBe(200);
  expect((await one.post(READ, await bearer(randomUUID()))).status).toBe(200);
  const admin = await one.client('http', await bearer(randomUUID(), { isAdmin: true }));
  expect(await countServed(30, () => admin(READ))).toBe(30);
});

test('a large limit is leased in parts, and never passed', async () => {
  const nodes = await Promise.all([startNode({ writes: 1000 }), startNode({ writes: 1000 })]);
  const user = await bearer(randomUUID());
  const clients = await Promise.all(nodes.map((node) => node.client('socket', user)));
  const served = 7 * (await countServed(180, (n) => clients[n % 2](writes(7))));
  expect(served).toBeLessThanOrEqual(1000);
  expect(served).toBeGreaterThan(1000 - 2 * 7);
});

test('each field of a mutation counts, and a refused one spends nothing', async () => {
  const ask = await (await startNode({ writes: 5 })).client('http', await bearer(randomUUID()));
  const codes = [];
  for (const count of [6, 3, 3, 2, 1]) codes.push(codeOf(await ask(writes(count))));
  expect(codes).toEqual(['RATE_LIMITED', undefined, 'RATE_LIMITED', undefined, 'RATE_LIMITED']);
});

test('a costly read counts as several', async () => {
  const ask = await (await startNode({ reads: 8 })).client('http', await bearer(randomUUID()));
  const query = '{ thing { children(first: 100) { edges { children(first: 100) { edges { id } } } } } }';
  expect(await countServed(8, () => ask({ query }))).toBe(2);
});

test('documents that fail are limited too, by their length', async () => {
  const ask = await (await startToyServer({ rateLimit: { reads: 1, writes: 1 } })).client('socket');
  const codes = [];
  for (const length of [99_000, 50_000, 2000, 1]) {
    codes.push(codeOf(await ask({ query: '{'.padEnd(length) })));
  }
  expect(codes).toEqual([
    'GRAPHQL_PARSE_FAILED',
    'GRAPHQL_PARSE_FAILED',
    'RATE_LIMITED',
    'GRAPHQL_PARSE_FAILED',
  ]);
});

test('callers without a token count by the address that the nearest proxy saw', async () => {
  const { url } = await startToyServer({ rateLimit: { reads: 1 } });
  const statuses = [
    ['203.0.113.1', 200],
    ['203.0.113.1', 429],
    ['203.0.113.1:5000', 429],
    ['::ffff:203.0.113.1', 429],
    ['198.51.100.9, 203.0.113.1', 429],
    ['203.0.113.1, 10.0.0.7', 429],
    ['203.0.113.2', 200],
    ['2001:db8:0:1::1', 200],
    ['[2001:DB8::1:ffff:0:0:2]:443', 429],
    ['2001:db8:0:2::1', 200],
    ['nonsense', 200],
    ['other nonsense', 429],
  ];
  for (const [address, status] of statuses) {
    expect([address, (await post(url, READ, { 'x-forwarded-for': address })).status]).toEqual([
      address,
      status,
    ]);
  }
});

test('a node goes on counting alone when Redis stops, and the limit is back after a minute', async () => {
  const redis = await startRedis();
  onTestFinished(() => redis.close());
  const ask = await (
    await startNode({ reads: 10 }, { redisUrl: redis.url })
  ).client('http', await bearer('ada'));
  expect(await countServed(4, () => ask(READ))).toBe(4);
  await redis.stop();
  expect(await countServed(20, () => ask(READ))).toBe(6);

  const now = performance.now.bind(performance);
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now() + 60_000);
  onTestFinished(() => clock.mockRestore());
  expect(await countServed(20, () => ask(READ))).toBe(10);
});
