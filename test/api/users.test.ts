import { afterAll, beforeAll, expect, test } from 'vitest';
import * as Op from '../generated/operations.js';
import { startFreshet } from '../support/freshet.js';

let freshet;
beforeAll(async () => (freshet = await startFreshet()));
afterAll(() => freshet.close());

const handles = ({ edges }) => edges.map(({ node }) => node.handle);
const upsert = async (client, input) => (await client.run(Op.UpsertUserDocument, { input })).upsertUser.user;

test('a token has no viewer until it creates its user, and left-out fields keep their value', async () => {
  const client = await freshet.subject('host|1');
  expect(await client.run(Op.ViewerDocument)).toEqual({ viewer: null });
  expect(await freshet.anonymous.run(Op.ViewerDocument)).toEqual({ viewer: null });

  const created = await upsert(client, {
    externalId: 'host|1',
    handle: 'First',
    name: 'Name',
    data: { a: [1] },
  });
  const changed = await upsert(freshet.admin, {
    externalId: 'host|1',
    name: null,
    adminData: { badge: true },
  });
  expect(changed).toEqual({ ...created, name: null, adminData: { badge: true } });
  expect(await client.run(Op.ViewerDocument)).toEqual({ viewer: changed });
  expect(changed).toMatchObject({
    externalId: 'host|1',
    handle: 'First',
    data: { a: [1] },
    isPrivate: false,
  });
});

test('a user is found by id, handle or external id, which only they and admins can read', async () => {
  const { id } = await upsert(freshet.admin, { externalId: 'secret', handle: 'Straße' });
  for (const by of [{ id }, { handle: '@STRASSE' }, { externalId: 'secret' }]) {
    expect((await freshet.anonymous.run(Op.FindUserDocument, by)).user).toMatchObject({
      id,
      handle: 'Straße',
      externalId: null,
    });
  }
  expect((await freshet.anonymous.run(Op.FindNodeDocument, { id })).node).toEqual({ __typename: 'User', id });
  expect((await freshet.anonymous.run(Op.FindUserDocument, { handle: 'nobody' })).user).toBeNull();

  await upsert(freshet.admin, { externalId: 'secret', handle: 'हिन्दी' });
  expect((await freshet.anonymous.run(Op.FindUserDocument, { handle: 'Straße' })).user).toBeNull();
  expect((await freshet.anonymous.run(Op.FindUserDocument, { handle: 'हिन्दी' })).user.id).toBe(id);
});

test('search goes by prefix in alphabetical order, and has no wildcards', async () => {
  await freshet.users('zeB', 'ze_a', 'Zea', 'zf', 'ΟΔΟΣΑ');
  const search = async (variables) =>
    (await freshet.anonymous.run(Op.SearchUsersDocument, variables)).searchUsers;

  const first = await search({ prefix: '@ZE', first: 2 });
  const second = await search({ prefix: 'ze', after: first.pageInfo.endCursor });
  expect([handles(first), first.pageInfo.hasNextPage]).toEqual([['ze_a', 'Zea'], true]);
  expect([handles(second), second.pageInfo.hasNextPage]).toEqual([['zeB'], false]);
  expect(handles(await search({ prefix: 'ze_' }))).toEqual(['ze_a']);
  expect(handles(await search({ prefix: '%' }))).toEqual([]);
  expect(handles(await search({ prefix: 'οδος' }))).toEqual(['ΟΔΟΣΑ']);
});

test('follows are counted once however often they are repeated, and listed newest first', async () => {
  const [star, a, b, c] = await freshet.users('star', 'a', 'b', 'c');
  await Promise.all([a.follow(star), a.follow(star), a.follow(star)]);
  await b.follow(star);
  expect((await c.run(Op.FollowDocument, { userId: star.id })).follow).toMatchObject({
    user: { followerCount: 3, viewerFollows: true, followsViewer: false },
    viewer: { followingCount: 1 },
  });

  const page = async (after) =>
    (await a.run(Op.FollowersDocument, { id: star.id, first: 2, after })).user.followers;
  const first = await page();
  expect([handles(first), handles(await page(first.pageInfo.endCursor))]).toEqual([['c', 'b'], ['a']]);
  expect(handles((await star.run(Op.FollowingDocument, { id: a.id })).user.following)).toEqual(['star']);
  expect((await star.run(Op.FindUserDocument, { id: a.id })).user.followsViewer).toBe(true);

  await c.unfollow(star);
  expect((await c.unfollow(star)).unfollow.user).toMatchObject({ followerCount: 2, viewerFollows: false });
});

test('intersections are the same whichever list is walked', async () => {
  const [big, small, x, y, z] = await freshet.users('big', 'small', 'x', 'y', 'z');
  await y.follow(big);
  await x.follow(big, small);
  await y.follow(small);
  await z.follow(big);
  const common = async (after) =>
    (await z.run(Op.CommonFollowersDocument, { id: big.id, other: small.id, first: 1, after })).user
      .commonFollowers;

  const first = await common();
  await freshet.sql("UPDATE users SET follower_count = 1000000 WHERE handle = 'big'");
  await small.follow(big);
  expect(await common()).toEqual(first);
  const second = await common(first.pageInfo.endCursor);
  expect([handles(first), handles(second), second.pageInfo.hasNextPage]).toEqual([['x'], ['y'], false]);
  expect(
    handles((await z.run(Op.CommonFollowingDocument, { id: x.id, other: z.id })).user.commonFollowing),
  ).toEqual(['big']);
});

test('a private account approves, declines, or lets everyone in by going public', async () => {
  const [owner, approved, declined, withdrawn, blocked, waiting] = await freshet.users(
    'owner',
    'r1',
    'r2',
    'r3',
    'r4',
    'r5',
  );
  await owner.setPrivate(true);
  for (const person of [approved, declined, withdrawn, blocked, waiting, waiting]) await person.follow(owner);
  const lists = async (viewer) =>
    Object.values((await viewer.run(Op.OwnListsDocument, { id: owner.id })).user).map(handles);
  const ties = async (viewer) => (await viewer.run(Op.FindUserDocument, { id: owner.id })).user;
  expect(await ties(waiting)).toMatchObject({
    viewerRequested: true,
    viewerFollows: false,
    followerCount: 0,
  });

  await owner.approve(approved);
  await owner.approve(approved);
  await owner.removeFollower(declined);
  await withdrawn.unfollow(owner);
  expect((await owner.block(blocked)).block.user.viewerBlocks).toBe(true);
  expect((await owner.mute(approved)).mute.user.viewerMutes).toBe(true);
  expect(await lists(owner)).toEqual([['r5'], ['r4'], ['r1']]);
  expect(await lists(approved)).toEqual([[], [], []]);

  expect((await owner.setPrivate(false)).upsertUser.user.followerCount).toBe(2);
  expect(await ties(waiting)).toMatchObject({ viewerRequested: false, viewerFollows: true });
});

test('a follow never crosses a block that races with it', async () => {
  const second = await startFreshet(freshet.config);
  const [blocker, follower] = [await freshet.user('blocker'), await second.user('racer')];
  for (let round = 0; round < 15; round++) {
    await Promise.allSettled([follower.follow(blocker), blocker.block(follower)]);
    expect((await blocker.unblock(follower)).unblock).toMatchObject({
      user: { followsViewer: false },
      viewer: { followerCount: 0 },
    });
  }
  await second.close();
});

test('suggestions put the most shared first, without the viewer or anyone followed, blocked or muted', async () => {
  const [me, one, two, both, single, muted, blocked, blocking] = await freshet.users(
    ...['me', 'one', 'two', 'both', 'single', 'muted', 'blocked', 'blocking'].map((name) => `s_${name}`),
  );
  await me.follow(one, two);
  await one.follow(me, two, both, muted, blocked, blocking);
  await two.follow(single, both, muted);
  await me.mute(muted);
  await me.block(blocked);
  await blocking.block(me);

  const page = async (after) => (await me.run(Op.SuggestedUsersDocument, { first: 1, after })).suggestedUsers;
  const first = await page();
  const second = await page(first.pageInfo.endCursor);
  expect([handles(first), handles(second), second.pageInfo.hasNextPage]).toEqual([
    ['s_both'],
    ['s_single'],
    false,
  ]);
});
