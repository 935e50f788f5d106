import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { configFromEnv } from '../../src/config.js';
import { examineReplicas } from '../../src/doctor/replicas.js';
import { migrate } from '../../src/postgres/migrate.js';
import { statement } from '../../src/postgres/postgres.js';
import { newGroup } from '../groups/support.js';
import { linesOf, matching } from '../hosted/support/doctor.js';
import type { Client } from '../support/client.js';
import { freshetForTest, type Freshet } from '../support/freshet.js';
import { startProxy } from '../support/proxy.js';
import { startPostgres, type PostgresServer } from '../support/servers.js';
import { cloneDatabase, sql } from '../support/sql.js';
import { startStandby, type Standby } from '../support/standby.js';

const FROM_REPLICA = 'freshet_replica_reads_total{server="replica"}';
const FROM_PRIMARY = 'freshet_replica_reads_total{server="primary"}';

let primary: PostgresServer;
let standby: Standby;
let databases = 0;

beforeAll(async () => {
  primary = await startPostgres({ settings: { fsync: 'off', wal_keep_size: '256MB' } });
  await migrate(await cloneDatabase(primary.url, 'template0', 'migrated'));
  standby = await startStandby(primary);
});
afterAll(() => Promise.all([standby?.close(), primary?.close()]));

/** A database with some posts, and a node that writes to it and knows no replica. */
async function network() {
  const name = `test_${++databases}`;
  const databaseUrl = await cloneDatabase(primary.url, 'migrated', name);
  const writer = await freshetForTest({ databaseUrl, redisUrl: undefined, role: 'api' });
  const [ann, bob, reader] = await writer.users('ann', 'bob', 'reader');
  await reader.follow(ann, bob);
  const group = await newGroup(ann);
  const postId = await ann.post('first', { groupKeys: [group] });
  await bob.repost(await (await writer.user('stranger')).post('shared'));
  await standby.caughtUp();
  const on = (server: { url: string }) => new URL(name, server.url).href;
  return { writer, ann, bob, reader, group, postId, name, on };
}

const nodeWith = (writer: Freshet, ...replicaUrls: string[]) =>
  freshetForTest({ ...writer.config, replicaUrls });

function page(client: Client, feed = 'home') {
  return client.run(`{ timeline(feed: "${feed}") { edges { node {
    repostedBy { handle }
    post { text likeCount repostCount replyCount viewerLiked author { handle isPrivate followerCount } } } } } }`);
}

/** The reader's page, with no post cached. */
async function coldPage(node: Freshet, feed?: string) {
  node.app.services.posts.forgetAll();
  return page(await node.subject('reader'), feed);
}

/** On a busy machine any one read may give up on a standby. So this reads until a page came from standbys alone. */
async function pageFromReplicas(node: Freshet) {
  let result: unknown;
  await expect
    .poll(async () => {
      const before = [await node.metric(FROM_REPLICA), await node.metric(FROM_PRIMARY)];
      result = await coldPage(node);
      return (await node.metric(FROM_REPLICA)) > before[0] && (await node.metric(FROM_PRIMARY)) === before[1];
    })
    .toBe(true);
  return result;
}

/** Each read on the way must be right. */
async function untilInUse(node: Freshet, reader: Client, wanted: number[]) {
  const expected = await page(reader);
  const pages: unknown[] = [];
  await expect
    .poll(async () => {
      pages.push(await coldPage(node).catch(String));
      return Promise.all(
        wanted.map((_, index) => node.metric(`freshet_replica_in_use{replica="${index + 1}"}`)),
      );
    })
    .toEqual(wanted);
  expect(pages).toEqual(pages.map(() => expected));
}

async function pause() {
  const resume = async () => void (await sql(standby.url, 'SELECT pg_wal_replay_resume()'));
  onTestFinished(resume);
  await sql(standby.url, 'SELECT pg_wal_replay_pause()');
  await expect
    .poll(() => sql(standby.url, `SELECT WHERE pg_get_wal_replay_pause_state() = 'paused'`))
    .toHaveLength(1);
  return resume;
}

async function proxyTo(url: string) {
  const proxy = await startProxy(url);
  onTestFinished(() => proxy.close());
  return proxy;
}

const doctor = ({ config }: Freshet, ...replicaUrls: string[]) =>
  linesOf(examineReplicas, { databaseUrl: config.databaseUrl, replicaUrls });

test('a current standby gives the same pages as the primary', async () => {
  const { writer, reader, group, on } = await network();
  const node = await nodeWith(writer, on(standby));
  expect(await pageFromReplicas(node)).toEqual(await page(reader));
  expect(await coldPage(node, group)).toEqual(await page(reader, group));
  expect(await doctor(writer, on(standby))).toEqual(matching(/^ok: Replica 1: .* is current/));
});

test('every acknowledged write shows while the standby is paused, and reads return to it afterwards', async () => {
  const { writer, ann, bob, reader, group, postId, on } = await network();
  const node = await nodeWith(writer, on(standby));
  await pageFromReplicas(node);
  const resume = await pause();

  for (const write of [
    () => ann.edit(postId, 'edited'),
    () => ann.post('second', { groupKeys: [group] }),
    () => ann.setPrivate(true),
    () => reader.block(bob),
    () => ann.deletePost(postId),
  ]) {
    await write();
    for (const feed of ['home', group]) expect(await coldPage(node, feed)).toEqual(await page(reader, feed));
  }
  await untilInUse(node, reader, [0]);
  expect(await doctor(writer, on(standby))).toEqual(matching(/^advice: .*paused/));

  await resume();
  expect(await pageFromReplicas(node)).toEqual(await page(reader));
});

test('what changes without an event comes from the primary, even while a standby gives the posts', async () => {
  const { writer, reader, postId, on } = await network();
  const node = await nodeWith(writer, on(standby));
  await pause();
  await reader.like(postId);
  expect(await pageFromReplicas(node)).toMatchObject({
    timeline: {
      edges: [
        { node: { post: { text: 'shared', likeCount: 0, repostCount: 1 } } },
        { node: { post: { text: 'first', likeCount: 1, viewerLiked: true } } },
      ],
    },
  });

  await writer.sql(`INSERT INTO users (external_id, handle, handle_key) VALUES ('new', 'new', 'new')`);
  expect(await node.anonymous.run('{ user(externalId: "new") { handle } }')).toEqual({
    user: { handle: 'new' },
  });
});

// A request cannot be made to land between two fetches of the log, so these two call the node's parts.
test("a post or a version that is newer than the node's tail is not taken from a standby that lacks it", async () => {
  const { writer, ann, reader, on } = await network();
  const node = await nodeWith(writer, on(standby));
  await pageFromReplicas(node);
  await pause();
  await reader.unfollow(ann);
  await ann.post('newer');

  const user = await writer.app.services.users.byExternalId('reader');
  const [{ id }] = await writer.sql('SELECT max(id) AS id FROM posts');
  const { viewers, posts } = node.app.services;
  const [viewer, post] = await Promise.all([viewers.of(user), posts.get(Number(id))]);
  expect([viewer.relations.following.length, post?.text]).toEqual([1, 'newer']);
});

test('a standby that is ahead of the node is believed once the node has tailed as far', async () => {
  const { writer, ann, on } = await network();
  const node = await nodeWith(writer, on(standby));
  const { tail, replicas } = node.app.services;
  const newest = statement<{ id: number }>('test.newest', 'SELECT max(id) AS id FROM freshet.posts');
  await expect
    .poll(async () => {
      await ann.post('ahead');
      await standby.caughtUp();
      const startId = tail.head.id;
      const [row] = (await replicas.fromStandby(newest, [])) ?? [];
      return row && row.id > startId && tail.head.id - row.id;
    })
    .toBe(0);
});

test('a standby with writes that the primary lacks, as after a failover, is not believed', async () => {
  const { writer, ann, reader, postId, on } = await network();
  const fork = await startStandby(primary);
  onTestFinished(() => fork.close());
  const node = await nodeWith(writer, on(fork));
  await pageFromReplicas(node);

  await fork.promote();
  const forked = await freshetForTest({ ...writer.config, databaseUrl: on(fork) });
  await (await forked.user('ann')).edit(postId, 'lost');
  await untilInUse(node, reader, [0]);
  expect(await doctor(writer, on(fork))).toEqual(matching(/^fault: .*writes that the primary lacks/));
  await ann.post('later');
  expect(await doctor(writer, on(fork))).toEqual(matching(/^fault: .*writes that the primary lacks/));
});

test('nor is a copy of the database, though its log is at the same place', async () => {
  const { writer, reader, name, on } = await network();
  await writer.close();
  const copyUrl = await cloneDatabase(primary.url, name, `${name}_copy`);
  await sql(copyUrl, `UPDATE posts SET text = 'of the copy'`);
  await standby.caughtUp();

  const plain = await freshetForTest(writer.config);
  const node = await nodeWith(writer, new URL(`${name}_copy`, standby.url).href, on(standby));
  await untilInUse(node, await plain.subject(reader.name), [0, 1]);
  expect(await pageFromReplicas(node)).toEqual(await coldPage(plain));
  expect(
    await doctor(plain, copyUrl, plain.config.databaseUrl, new URL('postgres', standby.url).href),
  ).toEqual(
    matching(
      /^fault: Replica 1: .*another database/,
      /^advice: Replica 2: It is no standby/,
      /^fault: Replica 3: It lacks Freshet's tables/,
    ),
  );
});

test('a standby that hangs fails no request, is left alone, and is used again once it answers', async () => {
  const { writer, reader, on } = await network();
  const proxy = await proxyTo(on(standby));
  const node = await nodeWith(writer, proxy.url, on(standby));
  await untilInUse(node, reader, [1, 1]);

  const hold = proxy.hold();
  await untilInUse(node, reader, [0, 1]);
  expect(await pageFromReplicas(node)).toEqual(await page(reader));
  await hold.release();
  await untilInUse(node, reader, [1, 1]);
});

test('a node starts, is ready and stops while its standbys hang, refuse or are misspelt', async () => {
  const { writer, reader, on } = await network();
  const proxy = await proxyTo(on(standby));
  const { caught } = proxy.hold();
  const broken = [
    on(standby).replace('postgres@', 'nobody:hunter2@'),
    'postgresql://a:hunter2@127.0.0.1:port/b',
  ];
  const node = await nodeWith(writer, proxy.url, ...broken);
  await caught;
  expect((await fetch(`${node.url}/readyz`)).status).toBe(200);
  await untilInUse(node, reader, [0, 0, 0]);
  await node.close();

  const lines = await doctor(writer, ...broken);
  expect(lines).toEqual(matching(/^fault: Replica 1: .*nobody/, /^fault: Replica 2: .*FRESHET_REPLICA_URLS/));
  expect(lines.join()).not.toContain('hunter2');
});

test('a standby that dies fails no request, and is used again once it is back', async () => {
  const { writer, ann, reader, on } = await network();
  const node = await nodeWith(writer, on(standby));
  await pageFromReplicas(node);

  onTestFinished(() => standby.start());
  await standby.stop('immediate');
  await ann.post('meanwhile');
  await untilInUse(node, reader, [0]);
  await standby.start();
  expect(await pageFromReplicas(node)).toEqual(await page(reader));
});

test('an idle node sends a standby nothing', async () => {
  const { writer, on } = await network();
  const [toPrimary, toStandby] = [await proxyTo(on(primary)), await proxyTo(on(standby))];
  const node = await freshetForTest({
    ...writer.config,
    databaseUrl: toPrimary.url,
    replicaUrls: [toStandby.url],
  });
  await pageFromReplicas(node);

  // The node's polls of the primary are the clock. A probe that a read set off may still be under way at first.
  await expect
    .poll(async () => {
      toPrimary.roundTrips = toStandby.roundTrips = 0;
      await expect.poll(() => toPrimary.roundTrips).toBeGreaterThanOrEqual(6);
      return toStandby.roundTrips;
    })
    .toBe(0);
});

test('two URLs in DATABASE_URL are refused, without their value', () => {
  for (const between of [',', ' ', '']) {
    const DATABASE_URL = `postgresql://b/db${between}postgres://a:hunter2@c`;
    expect(() => configFromEnv({ DATABASE_URL })).toThrow(
      /^DATABASE_URL must be one URL\. Standbys go in FRESHET_REPLICA_URLS\.$/,
    );
  }
});

test('a bad FRESHET_REPLICA_URLS is refused by name, without its value', () => {
  const read = (urls: string) => () =>
    configFromEnv({ DATABASE_URL: 'postgresql://a', FRESHET_REPLICA_URLS: urls }).replicaUrls;
  expect(read('postgresql://b, postgres://c,')()).toEqual(['postgresql://b', 'postgres://c']);
  const runTogether = [' ', ';', '\n'].map((between) => `postgresql://b/db${between}postgres://a:hunter2@c`);
  for (const urls of ['postgresql://b:hunter,2@c', ...runTogether]) {
    expect(read(urls)).toThrow(
      /^FRESHET_REPLICA_URLS must list URLs that start with postgresql:\/\/, separated by commas, with %2C for a comma inside one\.$/,
    );
  }
  expect(read(Array(17).fill('postgresql://b').join())).toThrow(
    'FRESHET_REPLICA_URLS must list at most 16 URLs.',
  );
});
