import { afterAll, beforeAll, expect, test } from 'vitest';
import { crowd, newGroup } from '../groups/support.js';
import { freshetForTest, startFreshet, type Freshet } from '../support/freshet.js';
import { call, mutation } from '../support/mutate.js';
import { editPost, keepList, lines, markAllRead, notify, page } from './support.js';

let freshet: Freshet;
beforeAll(async () => void (freshet = await startFreshet({ role: 'api' })));
afterAll(() => freshet.close());

test('each call is a notification at once, unless a type and a collapseKey join them', async () => {
  const [me, ...fans] = await freshet.users('me', 'a', 'b', 'c', 'd');
  const list = await keepList(freshet, me);
  const data = { level: 3, words: '<b>"gold"</b>' };
  const id = await notify(freshet, me, { type: 'medal: 金', data });
  expect((await page(me)).edges[0].node).toMatchObject({ id, type: 'medal: 金', data, post: null });
  expect(await notify(freshet, me, { type: 'medal: 金' })).not.toBe(id);
  const medals = ['CUSTOM medal: 金:  (0)', 'CUSTOM medal: 金:  (0)'];
  await list.isAtOnce(...medals, '2 unread');

  const cheer = (input) => notify(freshet, me, { type: 'cheer', collapseKey: 'race', ...input });
  const ids = new Set();
  for (const { id: actorId, name } of fans) ids.add(await cheer({ actorId, data: name }));
  expect(ids.size).toBe(1);
  await cheer({ type: 'boo' });
  await markAllRead(me);
  await list.isAtOnce('CUSTOM boo:  (0)', 'CUSTOM cheer: d c b (4)', ...medals, '0 unread');

  // The same actor again, or none, is news too.
  await cheer({ actorId: fans[0].id, data: 'again' });
  await list.isAtOnce('CUSTOM cheer: a d c (4)', 'CUSTOM boo:  (0)', ...medals, '1 unread');
  await me.mute(fans[0]);
  expect((await page(me)).edges.find(({ node }) => node.type === 'cheer')!.node.data).toBe('d');
  await cheer({});
  await list.isAtOnce('CUSTOM cheer: d c b (3)', 'CUSTOM boo:  (0)', ...medals, '1 unread');
});

test('a page and its unread count are of one moment, however fast notifications come', async () => {
  const [me] = await freshet.users('busy');
  const query = `{ notifications(first: 100) { edges { cursor } ...Bell } }
    fragment Bell on NotificationConnection { count: unreadCount }`;
  const read = async () => (await me.run(query)).notifications;
  const answers = [];
  for (let round = 0; round < 60; round++) {
    const [, ...pages] = await Promise.all([notify(freshet, me, {}), read(), read(), read()]);
    answers.push(...pages);
  }
  expect(answers.map(({ count }) => count)).toEqual(answers.map(({ edges }) => edges.length));
  expect((await read()).count).toBe(60);
});

test('whatever hides its actor or its post hides it, and keeps a new one from being made', async () => {
  const [me, actor, author, commenter] = await freshet.users('reader', 'actor', 'author', 'commenter');
  const { admin } = freshet;
  const key = await newGroup(admin, { isPrivate: true });
  const setMember = (userId, status) => call(admin, 'setMember', { key, userId, status });
  for (const { id } of [me, author, commenter]) await setMember(id, 'MEMBER');
  await me.follow(author);
  const post = await author.post('post', { visibility: 'FOLLOWERS', groupKeys: [key] });
  await commenter.follow(author);
  const postId = await commenter.post('comment', { replyToId: post });
  const list = await keepList(freshet, me);
  const send = () => notify(freshet, me, { actorId: actor.id, postId });
  await send();

  const toggle = (client, verb, variables) =>
    [verb, `un${verb}`].map((name) => () => call(client, name, variables));
  const muteKinds = (kinds) => () => call(me, 'setMutedNotifications', { kinds });
  for (const [hide, show] of [
    toggle(me, 'mute', { userId: actor.id }),
    toggle(actor, 'block', { userId: me.id }),
    toggle(commenter, 'block', { userId: me.id }),
    toggle(me, 'muteThread', { postId: post }),
    toggle(me, 'follow', { userId: author.id }).reverse(),
    ...[actor, author, commenter].map(({ id }) => toggle(admin, 'suspendUser', { id })),
    ...[post, postId].map((id) => toggle(admin, 'hidePost', { id })),
    ['AUTHOR', 'PUBLIC'].map((visibility) => () => editPost(author, post, { visibility })),
    toggle(author, 'block', { userId: commenter.id }),
    [muteKinds(['CUSTOM']), muteKinds([])],
    [
      () => editPost(author, post, { visibility: 'GROUP' }).then(() => setMember(me.id, 'BANNED')),
      () => setMember(me.id, 'MEMBER'),
    ],
  ]) {
    await hide();
    expect(await send()).toBeNull();
    await list.isAtOnce('0 unread');
    await show();
    await list.becomes('CUSTOM badge comment: actor (1)', '1 unread');
  }
  await commenter.deletePost(postId);
  await list.isAtOnce('0 unread');
});

test('each actor shows only while their own post does', async () => {
  const [me, early, late] = await freshet.users('judge', 'early', 'late');
  const list = await keepList(freshet, me);
  let postId;
  for (const person of [early, late]) {
    postId = await person.post(`by ${person.name}`);
    await notify(freshet, me, { actorId: person.id, postId, collapseKey: 'entries', data: person.name });
  }
  await list.isAtOnce('CUSTOM badge by late: late early (2)', '1 unread');
  await editPost(late, postId, { visibility: 'AUTHOR' });
  expect((await page(me)).edges[0].node.data).toBe('early');
  await list.isAtOnce('CUSTOM badge by early: early (1)', '1 unread');
});

test('a retry gives the first answer, and bad input a reason', async () => {
  const [me, other] = await freshet.users('retried', 'other');
  const once = { idempotencyKey: 'once', data: { a: 1, b: 2 } };
  const ids = await Promise.all([once, once].map((input) => notify(freshet, me, input)));
  await markAllRead(me);
  ids.push(await notify(freshet, me, { ...once, data: { b: 2, a: 1 }, actorId: null }));
  expect(new Set(ids).size).toBe(1);
  expect(await page(me)).toMatchObject({ edges: [{}], unreadCount: 0 });
  expect(await notify(freshet, other, once)).not.toBe(ids[0]);

  const refusal = (input, client = freshet.admin) =>
    client.refusal(mutation('notify'), { input: { userId: me.id, type: 'badge', ...input } });
  expect(await refusal({ idempotencyKey: 'once' })).toMatch(/^CONFLICT/);
  expect(await refusal({}, me)).toMatch(/^FORBIDDEN/);
  expect(await refusal({ userId: 'external:nobody' })).toBe('NOT_FOUND: No user has that id.');
  expect(await refusal({ actorId: 'user_999999' })).toBe('NOT_FOUND: No user has the id in actorId.');
  expect(await refusal({ postId: 'post_1' })).toMatch(/^NOT_FOUND: No post/);
  expect(await refusal({ type: ' ' })).toBe('BAD_USER_INPUT: type must not be empty.');
  expect(await refusal({ collapseKey: 'a\0' })).toMatch(/^BAD_USER_INPUT: collapseKey must not contain/);
  expect(await refusal({ data: 'x'.repeat(20_000) })).toMatch(/^BAD_USER_INPUT: data must not be larger/);
  expect(await lines(me)).toHaveLength(1);
});

test('many calls at once each get their own answer', async () => {
  const userIds = await crowd(freshet, 'many', 450);
  const { custom } = freshet.app.services.notifications;
  const ids = await Promise.all(
    userIds.map((userId) => custom.notify({ userId, actorId: null, postId: null }, { type: 'many' })),
  );
  const rows = await freshet.sql(
    `SELECT id::integer FROM notifications WHERE kind LIKE '%:many' ORDER BY recipient_id`,
  );
  expect(rows.map(({ id }) => id)).toEqual(ids);
});

test("erasure takes an account's notifications, and those that name it or its posts", async () => {
  const own = await freshetForTest();
  const [gone, me, other] = await own.users('gone', 'me', 'other');
  const [post, othersPost] = [
    await gone.post('post', { replyStyle: 'COMMENTS' }),
    await other.post('post', { replyStyle: 'COMMENTS' }),
  ];
  const comments = [
    await other.post('on', { replyToId: post }),
    await gone.post('by', { replyToId: othersPost }),
  ];
  await notify(own, gone, { data: 'secret', idempotencyKey: 'key' });
  await notify(own, me, { data: 'secret', actorId: gone.id });
  for (const postId of [post, ...comments]) await notify(own, me, { data: 'secret', postId });
  await notify(own, me, { type: 'kept' });

  await gone.deleteAccount();
  expect(await lines(me)).toEqual(['CUSTOM kept:  (0)']);
  await expect.poll(() => own.sql('SELECT FROM users')).toHaveLength(2);
  expect(await own.sql('SELECT FROM notification_parts WHERE custom_data IS NOT NULL')).toEqual([]);
  expect(await own.sql('SELECT FROM notification_keys')).toEqual([]);

  await own.sql(`UPDATE feed_migrations SET finished_at = NULL WHERE name = '0016_events'`);
  await expect(notify(own, me, {})).rejects.toThrow(/migrate --finish/);
});
