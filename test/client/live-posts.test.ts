import { expect, test } from 'vitest';
import { notify } from '../notifications/support.js';
import { freshetForTest, shareFreshet } from '../support/freshet.js';
import { insertPosts, listenTo, openClient } from './support.js';

const { freshet, people } = shareFreshet();

const COUNTS =
  'likeCount repostCount replyCount quoteCount viewerLiked viewerReposted reactions { reaction count viewerReacted }';
const SET_VISIBILITY =
  'mutation ($id: ID!, $to: Visibility) { editPost(id: $id, input: { visibility: $to }) { __typename } }';

test.each(['online', 'paused'])(
  "counts and the viewer's own flags follow what happens while %s",
  async (state) => {
    const [me, author] = await people(2);
    const id = await author.post('a');
    const fields = `text ${COUNTS} author { id viewerFollows }`;
    const { client, watch } = openClient(me);
    const { posts, shows } = watch({ feed: `user:${author.id}`, postFields: fields });
    await shows('a');

    async function equalsReloadAfter(...deeds: (() => Promise<unknown>)[]) {
      if (state === 'paused') client.pause();
      for (const deed of deeds) await deed();
      client.resume();
      const { post } = await me.run(`{ post(id: "${id}") { id ${fields} } }`);
      await expect.poll(() => posts().at(-1)).toEqual(post);
      return post;
    }
    expect(
      await equalsReloadAfter(
        () => author.like(id),
        () => me.like(id),
        () => me.run(`mutation { react(postId: "${id}", reaction: "🎉") { __typename } }`),
        () => me.post('r', { replyToId: id }),
        () => me.post('q', { quoteOfId: id }),
        () => me.repost(id),
      ),
    ).toMatchObject({ likeCount: 2, replyCount: 1, quoteCount: 1, viewerLiked: true, viewerReposted: true });
    await equalsReloadAfter(
      () => me.unlike(id),
      () => me.undoRepost(id),
    );
    expect(await equalsReloadAfter(() => me.follow(author))).toMatchObject({
      author: { viewerFollows: true },
    });
  },
);

test('a parent and a quoted post from outside the feed are edited, closed and deleted', async () => {
  const [me, stranger] = await people(2);
  const [parent, quoted] = await stranger.postAll('parent', 'quoted');
  await me.post('mine', { replyToId: parent, quoteOfId: quoted });
  const { client, watch } = openClient(me);
  const { posts } = watch({ postFields: 'replyTo { text } quoteOf { text }' });
  const nested = (...texts) =>
    expect.poll(() => posts().flatMap((post) => [post.replyTo?.text, post.quoteOf?.text])).toEqual(texts);
  await nested('parent', 'quoted');

  await stranger.edit(quoted, 'Quoted');
  await nested('parent', 'Quoted');
  client.pause();
  await stranger.edit(parent, 'Parent');
  client.resume();
  await nested('Parent', 'Quoted');
  await stranger.run(SET_VISIBILITY, { id: quoted, to: 'FOLLOWERS' });
  await nested('Parent', undefined);
  await me.follow(stranger);
  await stranger.deletePost(parent);
  await expect.poll(() => posts()[0]).toMatchObject({ replyTo: null, quoteOf: { text: 'Quoted' } });
});

test('a post that closes and opens again comes back, with live counts', async () => {
  const [me, friend] = await people(2);
  await me.follow(friend);
  const id = await friend.post('a');
  await me.post('q', { quoteOfId: id });
  const { posts, shows } = openClient(me).watch({ postFields: 'text likeCount quoteOf { text }' });
  await shows('q', 'a');
  await friend.run(SET_VISIBILITY, { id, to: 'AUTHOR' });
  await expect.poll(posts).toMatchObject([{ quoteOf: null }]);
  await friend.run(SET_VISIBILITY, { id, to: 'PUBLIC' });
  await shows('q', 'a');
  await friend.like(id);
  await expect.poll(posts).toMatchObject([{ quoteOf: { text: 'a' } }, { likeCount: 1 }]);
});

test("an application's data is never taken for a post, and what did not change stays the same object", async () => {
  const [me] = await people(1);
  const [a, b] = await me.postAll('a', 'b');
  const data = { id: a, likeCount: 'mine', more: [{ id: 'post_1' }] };
  await me.post('c', { data });
  const { timeline, posts, shows } = openClient(me).watch({ postFields: `text data ${COUNTS}` });
  await shows('c', 'b', 'a');
  const before = timeline.getSnapshot().items;
  await me.like(a);
  await expect.poll(() => posts()[2].likeCount).toBe(1);
  const liked = timeline.getSnapshot().items[2];
  await me.like(b);
  await expect.poll(() => posts()[1].likeCount).toBe(1);
  expect(posts()[0].data).toEqual(data);
  expect(timeline.getSnapshot().items[0]).toBe(before[0]);
  expect(timeline.getSnapshot().items[2]).toBe(liked);
});

test('a timeline that selects no count subscribes to nothing more', async () => {
  const [me] = await people(1);
  const { wire, watch } = openClient(me);
  const { shows } = watch({});
  await me.post('a');
  await shows('a');
  await me.post('b');
  await shows('b', 'a');
  expect(wire.sent).toHaveLength(2);
});

test('many posts, loaded in many steps, stay within the limits of a socket', async () => {
  const node = await freshetForTest();
  const me = await node.user('me');
  await insertPosts(node, me, 'many', 2100);
  const { client, wire, watch } = openClient(me);
  const { timeline, posts } = watch({ feed: 'tag:many', postFields: 'likeCount', pageSize: 100 });
  const subscriptions = () =>
    [...wire.running.values()].flatMap(({ variables }) => (variables?.postIds ? [variables.postIds] : []));
  const watches = (post) =>
    expect.poll(() => subscriptions().some((ids) => ids.includes(post.id))).toBe(true);
  await expect.poll(posts).toHaveLength(100);
  for (let pages = 1; pages < 21; pages++) {
    await watches(posts().at(-1));
    expect(subscriptions().length).toBeLessThanOrEqual(16);
    await timeline.loadOlder();
  }

  // The first page has made way for the last, until the viewer acts on one of its posts.
  await client.like(posts()[0].id);
  await me.unlike(posts()[0].id);
  for (const index of [150, 1000, 2099]) await me.like(posts()[index].id);
  await expect
    .poll(() => posts().flatMap(({ likeCount }, index) => (likeCount ? [index] : [])))
    .toEqual([150, 1000, 2099]);
  expect(Math.max(...subscriptions().map((ids) => ids.length))).toBe(200);
  expect(wire.sockets).toHaveLength(1);
});

test('notifications page, follow changes and marks from elsewhere, and catch up after a pause', async () => {
  const [me, friend] = await people(2);
  const [a] = await friend.postAll(...['a', 'b', 'c'].map((text) => `${text} @${me.name}`));
  const { client } = openClient(me);
  const notifications = client.watchNotifications<{ post: { text: string } }>({ pageSize: 2 });
  listenTo(notifications);
  const shows = (unreadCount: number, ...lines: string[]) =>
    expect
      .poll(() => {
        const snapshot = notifications.getSnapshot();
        return [
          snapshot.unreadCount,
          ...snapshot.items.map(({ post, isRead }) => post?.text[0] + (isRead ? '' : '*')),
        ];
      })
      .toEqual([unreadCount, ...lines]);
  await shows(3, 'c*', 'b*');
  await notifications.loadOlder();
  expect(notifications.getSnapshot()).toMatchObject({ hasOlder: false, items: { length: 3 } });

  await me.run(
    `mutation { markNotificationsRead(cursor: "${notifications.getSnapshot().items[1].cursor}") { __typename } }`,
  );
  await shows(1, 'c*', 'b', 'a');
  client.pause();
  await friend.deletePost(a);
  const d = await friend.post(`d @${me.name}`);
  client.resume();
  await shows(2, 'd*', 'c*', 'b');
  await notifications.markRead();
  await friend.edit(d, `D @${me.name}`);
  await shows(0, 'D', 'c', 'b');
});

test('notifications that take two pages count none that markRead would leave unread', async () => {
  const [me] = await people(1);
  await Promise.all(Array.from({ length: 101 }, () => notify(freshet, me, {})));
  const { client, wire } = openClient(me);
  const notifications = client.watchNotifications({ pageSize: 100 });
  const snapshots = listenTo(notifications);
  await expect.poll(() => notifications.getSnapshot().items).toHaveLength(100);

  wire.holding = /"edges"/;
  const loaded = notifications.loadOlder();
  await expect.poll(() => wire.heldMessages.length).toBeGreaterThan(0);
  await notify(freshet, me, {});
  wire.releaseMessages();
  await loaded;
  expect(snapshots.find(({ items }) => items.length > 100)).toMatchObject({
    unreadCount: 101,
    items: { length: 101 },
  });
});

test('recommendations lose nothing with an answer, and follow likes, edits and deletions', async () => {
  const [me, author] = await people(2);
  const ids = {};
  for (const text of 'abcde') {
    ids[text] = await author.post(text, { kind: 'VIDEO', media: [{ url: 'https://example.com/a.mp4' }] });
  }
  const { client, wire } = openClient(me);
  const list = client.watchRecommendations({
    postFields: 'text likeCount',
    pageSize: 2,
    kind: 'VIDEO',
    order: 'RECENT',
  });
  const shown = () => list.getSnapshot().posts.map(({ text, likeCount }) => `${text}${likeCount}`);
  wire.loseNext = /takeRecommendations/;
  listenTo(list);
  await expect.poll(shown).toEqual(['e0', 'd0']);

  // The answer is on its way when the app goes offline, so this call fails.
  wire.holding = /takeRecommendations/;
  const lost = list.loadMore();
  await expect.poll(() => wire.heldMessages).not.toEqual([]);
  client.pause();
  await expect(lost).rejects.toMatchObject({ code: 'DISCONNECTED' });
  wire.holding = null;
  client.resume();
  await Promise.all([list.loadMore(), list.loadMore()]);
  expect(shown()).toEqual(['e0', 'd0', 'c0', 'b0']);
  await list.loadMore();
  expect(list.getSnapshot()).toMatchObject({ isExhausted: true, isLoadingMore: false });

  await author.like(ids.e);
  await author.edit(ids.d, 'D');
  await author.deletePost(ids.c);
  await expect.poll(shown).toEqual(['e1', 'D0', 'b0', 'a0']);
});

test('recommendations can come from one feed', async () => {
  const [me, author] = await people(2);
  await author.postAll('in #picked', 'out');
  const list = openClient(me).client.watchRecommendations({
    postFields: 'text',
    feed: 'tag:picked',
    order: 'RECENT',
  });
  await list.loadMore();
  expect(list.getSnapshot().posts).toMatchObject([{ text: 'in #picked' }]);
});
