import { expect, test } from 'vitest';
import { ExplainTimelineDocument, ReadMarkerDocument } from '../generated/operations.js';
import { freshetForTest } from '../support/freshet.js';
import { label } from '../support/person.js';
import { play, randomHistory } from './history.js';
import { Model } from './model.js';

const STEPS = Number(process.env.MODEL_STEPS ?? 200);
const SEED = Number(process.env.MODEL_SEED ?? 1);

// With few recent entries in memory, reads must rely on pushes, pull lists and partitions.
const SETUPS = [
  { delivery: 'push', recentEntries: 0 },
  { delivery: 'hybrid', recentEntries: 4, pushLimit: 3 },
  { delivery: 'hybrid', pushLimit: 30 },
  { delivery: 'pull', recentEntries: 0 },
  { delivery: 'pull', redisUrl: undefined },
];

test.each(SETUPS.map((setup, index) => [setup, SEED + index]))(
  'a random history agrees with the model: %j, seed %d',
  async (setup, seed) => {
    const freshet = await freshetForTest({ inboxSize: 4, ...setup });
    const everyone = await freshet.users('a', 'b', 'c', 'd', 'e', 'f');
    const model = new Model();
    for (const [index, person] of everyone.entries()) {
      for (const followee of [everyone[(index + 1) % 6], everyone[(index + 2) % 6]]) {
        await person.follow(followee);
        model.follow(person.name, followee.name);
      }
    }
    const screens = await Promise.all(everyone.map(openScreen));
    const isAlive = ({ name }) => !model.erased.has(name);

    for (const [index, step] of randomHistory(seed, STEPS).entries()) {
      await play(step, index, { freshet, model, everyone });
      const people = everyone.filter(isAlive);
      const reader = people[index % people.length];
      const first = index % 5 ? 20 : 1 + (index % 7);
      const expected = model.labels(reader.name);
      const found =
        index % 5 ? (await reader.timeline({ first })).edges.map(label) : await reader.read(first);
      expect(found, `step ${index}`).toEqual(index % 5 ? expected.slice(0, first) : expected);

      // Half of the screens are offline at any time, and catch up by replay.
      if (index % 10 === 9) {
        for (const screen of screens
          .filter(isAlive)
          .filter((_, place) => (place + Math.floor(index / 10)) % 2)) {
          await screen.connect();
          await expect.poll(screen.labels, { message: `step ${index}` }).toEqual(model.labels(screen.name));
        }
        for (const screen of screens.filter(isAlive).filter((_, place) => place % 3 === index % 3)) {
          await screen.disconnect();
        }
      }
    }

    for (const person of everyone.filter(isAlive)) {
      const timeline = model.timeline(person.name);
      expect(await readUpwards(person)).toEqual(model.labels(person.name));
      const { readMarker } = await person.run(ReadMarkerDocument);
      expect(readMarker.unreadCount).toBe(timeline.filter(({ actor }) => actor !== person.name).length);
      for (const post of model.posts.slice(-8)) {
        const { explainTimeline } = await freshet.admin.run(ExplainTimelineDocument, {
          userId: person.id,
          postId: post.id,
        });
        expect(explainTimeline.visible, explainTimeline.reason).toBe(
          timeline.some((entry) => entry.post === post),
        );
      }
    }
  },
);

async function readUpwards(person) {
  let page = await person.timeline({ last: 7 });
  const edges = [...page.edges];
  while (page.pageInfo.hasPreviousPage) {
    page = await person.timeline({ last: 7, before: page.pageInfo.startCursor });
    edges.unshift(...page.edges);
  }
  return edges.map(label);
}

/** A client that reads once and then only applies events, reading again only when it is told to. */
async function openScreen(person) {
  let cursor = (await person.timeline()).liveCursor;
  let edges = await person.edges();
  let stream;
  let applied = 0;

  async function apply(event) {
    if (event.__typename === 'TimelineReset') {
      expect(event.reason).toBe('SOURCES_CHANGED');
      edges = await person.edges();
    } else if (event.__typename === 'PostEdited') {
      for (const { node } of edges) if (node.post.id === event.post.id) node.post.text = event.post.text;
    } else {
      edges = edges
        .filter(({ node }) => node.id !== (event.itemId ?? event.edge.node.id))
        .concat(event.edge ?? []);
      edges.sort((a, b) => (a.node.sortKey < b.node.sortKey ? 1 : -1));
    }
    cursor = event.cursor;
  }

  return {
    name: person.name,
    async connect() {
      if (!stream) [stream, applied] = [await person.watch(cursor), 0];
    },
    async disconnect() {
      await stream?.close();
      stream = undefined;
    },
    async labels() {
      expect(stream.errors).toEqual([]);
      while (applied < stream.events().length) await apply(stream.events()[applied++]);
      return edges.map(label);
    },
  };
}
