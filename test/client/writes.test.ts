import { expect, test } from 'vitest';
import { react } from '../notifications/support.js';
import { freshetForTest, shareFreshet } from '../support/freshet.js';
import { listenTo, openClient } from './support.js';

const { freshet, people } = shareFreshet();

const FIELDS = `text likeCount viewerLiked repostCount viewerReposted reactions { reaction count viewerReacted }
  author { id isPrivate viewerFollows viewerRequested }`;

const WRITES = {
  like: [
    (client, post) => client.like(post.id),
    { likeCount: 1, viewerLiked: true, reactions: [{ reaction: 'like' }] },
  ],
  react: [
    (client, post) => client.react(post.id, '🎉'),
    { reactions: [{ reaction: '🎉', count: 1, viewerReacted: true }] },
  ],
  repost: [(client, post) => client.repost(post.id), { repostCount: 1, viewerReposted: true }],
  follow: [(client, post) => client.follow(post.author.id), { author: { viewerFollows: true } }],
} as const;

/** `me` watches the profile of an author with one post. */
async function scene(me, author) {
  const id = await author.post('a');
  const opened = openClient(me);
  const watched = opened.watch({ feed: `user:${author.id}`, postFields: FIELDS });
  await watched.shows('a');
  return { id, ...opened, ...watched };
}

test("a count that lags behind the viewer's own like or repost does not show 0", async () => {
  const { posts, timeline, id } = await scene(...(await people(2)));
  timeline.updatePost({ id, viewerLiked: true, likeCount: 0, viewerReposted: true, repostCount: 0 });
  expect(posts()[0]).toMatchObject({ likeCount: 1, repostCount: 1 });
});

test.each(Object.keys(WRITES))('%s shows at once, and never flickers', async (name) => {
  const [me, author] = await people(2);
  const [write, expected] = WRITES[name];
  const { id, client, wire, posts, snapshots } = await scene(me, author);
  wire.loseNext = /"result"/;
  snapshots.length = 0;
  const done = write(client, posts()[0]);
  expect(posts()[0]).toMatchObject(expected);
  await done;
  expect(wire.sockets).toHaveLength(2);
  expect(posts()).toEqual([(await me.run(`{ post(id: "${id}") { id ${FIELDS} } }`)).post]);
  await author.edit(id, 'A');
  await expect.poll(() => posts()[0].text).toBe('A');
  for (const { items } of snapshots) expect(items[0].post).toMatchObject(expected);
});

test('a repost that is counted before its flag and its answer have come is not counted twice', async () => {
  const [me, author] = await people(2);
  const { id, client, wire, posts } = await scene(me, author);
  await author.repost(id);
  for (const isOn of [true, false]) {
    await expect.poll(() => posts()[0].repostCount).toBe(isOn ? 1 : 2);
    wire.holding = /viewerReposted/;
    const done = client.repost(id, isOn);
    await expect
      .poll(() => me.run(`{ post(id: "${id}") { viewerReposted } }`))
      .toEqual({ post: { viewerReposted: isOn } });
    // The message that brings this like has the new count of reposts too.
    await (isOn ? author.like(id) : author.unlike(id));
    await expect.poll(() => posts()[0].likeCount).toBe(Number(isOn));
    expect(posts()[0]).toMatchObject({ viewerReposted: isOn, repostCount: isOn ? 2 : 1 });
    wire.releaseMessages();
    await done;
  }
});

test('a flag that comes before its count and its answer does not take the count back', async () => {
  const [me, author] = await people(2);
  const { id, client, timeline, posts } = await scene(me, author);
  await Promise.all([author.like(id), author.repost(id), react(author, id, '🎉')]);
  const reactions = (count, viewerReacted) =>
    ['like', '🎉'].map((reaction) => ({ reaction, count, viewerReacted }));
  const counts = (count, isOn) => ({
    likeCount: count,
    viewerLiked: isOn,
    repostCount: count,
    viewerReposted: isOn,
    reactions: reactions(count, isOn),
  });
  await expect.poll(() => posts()[0]).toMatchObject(counts(1, false));

  const writes = [client.like(id), client.repost(id), client.react(id, '🎉')];
  timeline.updatePost({ id, ...counts(1, true) });
  expect(posts()[0]).toMatchObject(counts(2, true));
  await Promise.all(writes);
});

test('each write is taken back when it is refused', async () => {
  const [person, author] = await people(2);
  const strict = await freshetForTest({ databaseUrl: freshet.config.databaseUrl, clientWrites: 'none' });
  const { id, client, timeline, posts } = await scene({ url: strict.url, token: person.token }, author);
  const before = posts();
  const writes = [
    ...Object.values(WRITES).map(([write]) => write),
    () => client.deletePost(id),
    () => timeline.createPost({ text: 'b' }),
  ];
  for (const write of writes) {
    const snapshot = timeline.getSnapshot();
    const done = write(client, before[0]);
    expect(timeline.getSnapshot()).not.toEqual(snapshot);
    await expect(done).rejects.toMatchObject({ name: 'FreshetError', code: 'FORBIDDEN' });
    expect([posts(), timeline.getSnapshot().pending]).toEqual([before, []]);
  }
});

test("a rollback keeps others' likes that came meanwhile", async () => {
  const [me, author] = await people(2);
  const { id, client, wire, posts } = await scene(me, author);
  wire.holding = /BAD_USER_INPUT/;
  const refused = client.react(id, 'no such reaction');
  await author.like(id);
  await expect.poll(() => posts()[0]).toMatchObject({ likeCount: 1, reactions: { length: 2 } });
  wire.releaseMessages();
  await expect(refused).rejects.toMatchObject({ code: 'BAD_USER_INPUT' });
  expect(posts()[0]).toMatchObject({ likeCount: 1, reactions: [{ reaction: 'like', viewerReacted: false }] });
});

test('quick changes of mind end as the last one, and are counted once', async () => {
  const [me, author] = await people(2);
  const { id, client, posts, snapshots } = await scene(me, author);
  const writes = [true, false, true, true, false, true].map((isOn) => client.like(id, isOn));
  snapshots.length = 0;
  await Promise.all(writes);
  expect((await me.run(`{ post(id: "${id}") { likeCount } }`)).post.likeCount).toBe(1);
  for (const post of [...snapshots.map(({ items }) => items[0].post), ...posts()]) {
    expect(post).toMatchObject({ likeCount: 1, viewerLiked: true });
  }
});

test('to follow a private account is to ask', async () => {
  const [me, author] = await people(2);
  await author.setPrivate(true);
  const { client } = openClient(me);
  const profile = client.watchQuery(
    `{ user(id: "${author.id}") { id isPrivate viewerFollows viewerRequested } }`,
  );
  listenTo(profile);
  const user = () => profile.getSnapshot().data?.user;
  await expect.poll(user).toBeTruthy();
  const done = client.follow(author.id);
  expect(user()).toMatchObject({ viewerFollows: false, viewerRequested: true });
  await done;
  await author.approve(me);
  await expect.poll(user).toMatchObject({ viewerFollows: true, viewerRequested: false });

  await me.unfollow(author);
  await expect.poll(user).toMatchObject({ viewerFollows: false });
  await client.follow(author.id);
  await author.removeFollower(me);
  profile.refresh();
  await expect.poll(user).toMatchObject({ viewerFollows: false, viewerRequested: false });
});

test.each(['comes first', 'comes last', 'is lost'])(
  'a post shows once at every moment, if its answer %s',
  async (order) => {
    const [me] = await people(1);
    const { wire, watch } = openClient(me);
    const { timeline, snapshots, shows } = watch({});
    await timeline.loadOlder();
    if (order === 'is lost') wire.loseNext = /createPost/;
    else wire.holding = order === 'comes first' ? /ItemAdded/ : /createPost/;
    snapshots.length = 0;

    const done = timeline.createPost({ text: 'mine' });
    if (order === 'comes last') await expect.poll(() => wire.events).toHaveLength(1);
    else await done;
    wire.releaseMessages();
    await shows('mine');
    expect(timeline.getSnapshot().items[0].post.id).toBe(await done);
    expect(snapshots[0].pending).toMatchObject([{ input: { text: 'mine' } }]);
    for (const { items, pending, newCount } of snapshots) {
      expect([items.length + pending.length, newCount]).toEqual([1, 0]);
    }
    expect(await me.read()).toEqual(['mine']);
  },
);

test('a post that the feed does not hold stops being pending', async () => {
  const [me] = await people(1);
  const { timeline } = openClient(me).watch({ feed: 'tag:other' });
  await timeline.createPost({ text: 'untagged' });
  await expect.poll(() => timeline.getSnapshot()).toMatchObject({ pending: [], items: [] });
});

test('a post that failed without an answer is made once when it is sent again, and twice only on purpose', async () => {
  const [me] = await people(1);
  const { client, wire } = openClient(me);
  wire.holding = /createPost/;
  const lost = client.createPost({ text: 'again' });
  await expect.poll(() => wire.heldMessages).not.toEqual([]);
  client.pause();
  await expect(lost).rejects.toMatchObject({ code: 'DISCONNECTED' });
  wire.holding = null;
  client.resume();
  await client.createPost({ text: 'again' });
  expect(await me.read()).toEqual(['again']);
  await client.createPost({ text: 'again' });
  expect(await me.read()).toEqual(['again', 'again']);
});

test("an app's own query is sent again after a lost answer, and its own mutation is not", async () => {
  const [me] = await people(1);
  const { client, wire } = openClient(me);
  wire.loseNext = /viewer/;
  expect(await client.request('{ viewer { id } }')).toEqual({ viewer: { id: me.id } });
  wire.loseNext = /createPost/;
  const mutation =
    'fragment F on Post { id } mutation { createPost(input: { text: "once" }) { post { ...F } } }';
  await expect(client.request(mutation)).rejects.toMatchObject({ code: 'DISCONNECTED' });
  expect(await me.read()).toEqual(['once']);
});

test('a write gives up when the server stays away', async () => {
  const gone = await freshetForTest({ databaseUrl: freshet.config.databaseUrl });
  const [me, author] = await gone.users('patient', 'absent');
  const { id, client, posts } = await scene(me, author);
  await gone.close();
  await expect(client.like(id)).rejects.toMatchObject({ code: 'DISCONNECTED' });
  expect(posts()[0]).toMatchObject({ likeCount: 0, viewerLiked: false });
});
