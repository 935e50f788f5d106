import { expect, test } from 'vitest';
import { Partitions } from '../../src/log/partitions.js';
import {
  SimEditVisibilityDocument,
  SimJoinGroupDocument,
  TimelineEventsDocument,
  UndoRepostDocument,
} from '../generated/operations.js';
import { newGroup } from '../groups/support.js';
import { shiftClock } from '../support/clock.js';
import { FeedReader } from '../support/feed-reader.js';
import { freshetForTest, MODES } from '../support/freshet.js';

async function offline(settings = {}) {
  const freshet = await freshetForTest(settings);
  const [author, reader, stranger] = await freshet.users('author', 'reader', 'stranger');
  await reader.follow(author);
  return { freshet, author, reader, stranger, cursor: (await reader.timeline()).liveCursor };
}

test.each(MODES)(
  'in %s mode, what was missed is replayed on the present state, and the stream goes on',
  async (delivery) => {
    const { author, reader, stranger, cursor } = await offline({ delivery });
    const [edited, deleted] = await author.postAll('one', 'two', 'three');
    await stranger.post('noise');
    await author.edit(edited, 'ONE');
    await author.deletePost(deleted);

    const stream = await reader.watch(cursor);
    await expect.poll(stream.labels).toEqual(['+ ONE', '+ three', '~ ONE', `- ${deleted}`]);
    await author.post('four');
    await expect.poll(() => stream.labels().slice(4)).toEqual(['+ four']);

    const resumed = await reader.watch(stream.events()[1].cursor);
    await expect.poll(resumed.labels).toEqual(['~ ONE', `- ${deleted}`, '+ four']);
  },
);

test("a repost that is undone just before the reader's own change brings no reset of its own", async () => {
  const { freshet, author, reader, stranger } = await offline();
  const postId = await stranger.post('shared');
  await author.repost(postId);
  const { liveCursor } = await reader.timeline();
  await author.run(UndoRepostDocument, { postId });
  await reader.follow(await freshet.user('another'));
  await author.post('last');

  const stream = await reader.watch(liveCursor);
  await expect.poll(() => stream.labels().at(-1)).toBe('+ last');
  expect(stream.events().map(({ __typename }) => __typename)).toEqual(['TimelineReset', 'ItemAdded']);
});

test("a post that closed before the reader's own change is never named, and goes with that change's reset", async () => {
  const { author, reader, stranger } = await offline();
  const key = await newGroup(author);
  const id = await author.post('closing', { groupKeys: [key] });
  const [unchanged, changed] = [reader, stranger].map((person) => new FeedReader(person, { feed: key }));
  const { liveCursor } = await changed.page();
  await author.run(SimEditVisibilityDocument, { id, visibility: 'AUTHOR' });
  await author.post('newer', { groupKeys: [key] });
  // Had this been the end of a block, a removal would name a post that they never could see.
  await stranger.follow(reader);

  const typesFor = (feed: FeedReader) => {
    const { results } = feed.subscribe(liveCursor);
    return () => results.map(({ timelineEvents }) => timelineEvents.__typename);
  };
  await expect.poll(typesFor(unchanged)).toEqual(['ItemRemoved', 'ItemAdded']);
  await expect.poll(typesFor(changed)).toEqual(['ItemAdded', 'TimelineReset']);
  expect((await changed.edges()).map(({ node }) => node.post.text)).toEqual(['newer']);
});

test('a subscriber who is behind is reset for the making of a group that they have joined since', async () => {
  const { author, reader, cursor } = await offline();
  await reader.run(SimJoinGroupDocument, { key: await newGroup(author) });
  await author.post('last');

  const stream = await reader.watch(cursor);
  await expect.poll(stream.labels).toEqual(['SOURCES_CHANGED', 'SOURCES_CHANGED', '+ last']);
});

test('a subscriber who keeps reconnecting, to either node, gets concurrent posts once and in order', async () => {
  const { freshet, author, reader, cursor } = await offline({ redisUrl: undefined });
  const second = await freshetForTest(freshet.config);
  const readers = [reader, await second.user('reader')];
  const authors = [author, await second.user('author')];
  const posting = Promise.all(
    [0, 1, 2, 3].map((writer) =>
      authors[writer % 2].postAll(...Array.from({ length: 20 }, (_, index) => `${writer}.${index}`)),
    ),
  );

  const events = [];
  for (let turn = 0; events.length < 80; turn++) {
    const stream = await readers[turn % 2].watch(events.at(-1)?.cursor ?? cursor);
    await expect.poll(() => stream.events().length, { interval: 2 }).toBeGreaterThan(0);
    events.push(...stream.events().slice(0, 9));
    await stream.close();
  }
  await posting;
  expect(events.map(({ edge }) => edge.node.post.text).reverse()).toEqual(await reader.read());
});

test('without a cursor, the stream starts now', async () => {
  const { author, reader } = await offline();
  await author.post('past');
  const { results } = reader.subscribe(TimelineEventsDocument, {});
  await expect.poll(async () => (await author.post('present')) && results.length).toBeGreaterThan(0);
  expect(results[0].timelineEvents.edge.node.post.text).toBe('present');
});

test('a cursor past retention gets a reset, while one at the last event before a silence stays good', async () => {
  const { freshet, author, reader, cursor } = await offline({ role: 'api' });
  await author.post('lost to replay');
  const latest = (await reader.timeline()).liveCursor;
  await shiftClock(freshet, 40);
  await author.post('recent');
  const maintenance = new Partitions(freshet.app.services.postgres, 30);
  await maintenance.maintain();
  await maintenance.maintain();

  const expired = await reader.watch(cursor);
  await expect.poll(expired.labels).toEqual(['CURSOR_EXPIRED']);
  await author.post('next');
  await expect.poll(expired.labels).toEqual(['CURSOR_EXPIRED', '+ next']);
  await expect.poll((await reader.watch(latest)).labels).toEqual(['+ recent', '+ next']);
  expect(await reader.read()).toEqual(['next', 'recent', 'lost to replay']);
});

test("another database's cursor gets a reset", async () => {
  const [here, elsewhere] = [await offline(), await offline()];
  await here.author.post('later than both');
  await expect.poll((await here.reader.watch(elsewhere.cursor)).labels).toEqual(['CURSOR_EXPIRED']);
});

test('10,000 items are replayed, and one more gets a reset', async () => {
  const { freshet, author, reader, cursor } = await offline({ role: 'api' });
  await author.post('one too many');
  const next = (await reader.timeline()).liveCursor;
  const { users, postWrites } = freshet.app.services;
  const user = await users.byExternalId('author');
  await Promise.all(
    Array.from({ length: 10_000 }, (_, index) => postWrites.create(user, { text: `${index}` })),
  );

  await expect.poll((await reader.watch(cursor)).labels).toEqual(['CURSOR_EXPIRED']);
  const stream = await reader.watch(next);
  await expect.poll(() => stream.events().length, { interval: 250, timeout: 90_000 }).toBe(10_000);
  expect(stream.labels()).toEqual(Array.from({ length: 10_000 }, (_, index) => `+ ${index}`));
});

test.each(['live', 'replayed'])('%s resets go only to those whom a change affects', async (how) => {
  const { freshet, author, reader, stranger } = await offline();
  const [bystander] = await freshet.users('bystander');
  const reposted = await stranger.post('reposted');
  await author.repost(reposted);

  async function affectedBy(change) {
    const people = [reader, bystander];
    const cursors = await Promise.all(people.map(async (person) => (await person.timeline()).liveCursor));
    const watch = () => Promise.all(people.map((person, index) => person.watch(cursors[index])));
    const signal = async (streams, text) => {
      for (const person of people) await person.post(text);
      for (const stream of streams) await expect.poll(stream.labels).toContain(`+ ${text}`);
    };
    const early = how === 'live' && (await watch());
    if (early) await signal(early, 'ready');
    await change();
    const streams = early || (await watch());
    await signal(streams, 'done');
    await Promise.all(streams.map((stream) => stream.close()));
    return people
      .filter((_, index) => streams[index].labels().includes('SOURCES_CHANGED'))
      .map(({ name }) => name);
  }

  expect(await affectedBy(() => stranger.follow(reader))).toEqual([]);
  expect(await affectedBy(() => author.setPrivate(true))).toEqual([]);
  expect(await affectedBy(() => bystander.follow(author))).toEqual([]);
  expect(await affectedBy(() => stranger.setPrivate(true))).toEqual(['reader']);
  expect(await affectedBy(() => stranger.setPrivate(false))).toEqual(['reader']);
  expect(await affectedBy(() => stranger.deleteAccount())).toEqual(['reader']);
  await expect.poll(() => freshet.sql('SELECT FROM users WHERE deleted_at IS NOT NULL')).toEqual([]);
  expect(await affectedBy(() => author.approve(bystander))).toEqual(['bystander']);
  expect(await affectedBy(() => reader.mute(author))).toEqual(['reader']);
  expect(await affectedBy(() => author.block(bystander))).toEqual(['bystander']);
});

test("a deleted user's subscription ends with an error", async () => {
  const { author, reader } = await offline();
  const stream = await reader.watch();
  await author.post('hello');
  await expect.poll(stream.labels).toEqual(['+ hello']);
  await reader.deleteAccount();
  await expect.poll(() => stream.errors).toMatchObject([{ extensions: { code: 'UNAUTHENTICATED' } }]);
});
