import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ChildServer } from '../../src/dev/child-server.js';
import { startFreshet } from '../contenders/freshet.js';
import { startUsual } from '../contenders/start.js';
import { PROSE } from '../data/dataset.js';
import { range } from '../data/random.js';
import type { Post } from '../harness/answers.js';
import { meterCpu } from '../harness/cpu.js';
import { startCrowd } from '../harness/crowd.js';
import { ask } from '../harness/http.js';
import type { Lab } from '../harness/lab.js';
import type { Server } from '../harness/load.js';
import { heldBytes } from '../harness/memory.js';
import { POST_FIELDS, postRequest, subscription } from '../harness/operations.js';
import { interleave, ratioOf, spreadOf } from '../harness/stats.js';
import { until } from '../harness/until.js';
import { CPU_COLUMNS, cpuCells, cpuTotals, formatNumber } from '../report/cells.js';
import type { Findings } from '../report/results.js';

const WARMING_POSTS = 3;

export async function live(lab: Lab): Promise<Findings> {
  const { subscribers, rounds } = lab.size;
  const author = subscribers + 1;
  const follows = range(subscribers, 1).map((user): [number, number] => [user, author]);
  const dataset = { name: 'live', graph: { users: author, follows, source: 'live' }, posts: 100 };
  const freshet = await startFreshet(lab, await lab.copyOf(dataset));
  const usual = await startUsual(lab, await lab.copyOf(dataset));

  async function gather(server: Server & { child: ChildServer }) {
    // What the first request loads is no part of a subscriber's cost.
    await ask(server.port, postRequest(author));
    const emptyBytes = await heldBytes(server.child);
    const crowd = await startCrowd(lab, server.port, subscribers);
    await crowd.subscribe(subscription());
    return {
      crowd,
      kbEach: async () => ((await heldBytes(server.child)) - emptyBytes) / subscribers / 1024,
      async post(serial: number) {
        const text = `${serial}: ${PROSE.slice(0, 100)}`;
        const cpuFor = meterCpu(server);
        let startedAtMs = 0;
        const message = await crowd.receive(text, () => {
          startedAtMs = performance.now();
          return ask(server.port, postRequest(author, text));
        });
        return { message, lastMs: performance.now() - startedAtMs, cpu: cpuFor(subscribers) };
      },
    };
  }
  const allSubscribed = async () => {
    await until(
      'everyone has subscribed',
      async () => (await freshet.metric('freshet_subscriptions')) === subscribers,
    );
    await sleep(500);
  };
  const ours = await gather(freshet);
  const stock = await gather(usual);
  await allSubscribed();

  const [[first], [other]] = await interleave(WARMING_POSTS, [ours, stock], (side, round) =>
    side.post(round),
  );
  assert.deepEqual(contentOf(first!.message), contentOf(other!.message), 'The messages differ.');
  const turns = await interleave(2 * rounds - 1, [ours, stock], (side, round) => side.post(round));
  const kb = [await ours.kbEach(), await stock.kbEach()] as const;

  await ours.crowd.subscribe(subscription(`${POST_FIELDS} viewerLiked`));
  await allSubscribed();
  const [personal] = await interleave(2 + rounds, [ours], (side, round) => side.post(round));

  const row = (name: string, own: (typeof turns)[0], kbEach: number | string) => [
    name,
    spreadOf(own.map(({ lastMs }) => lastMs)),
    ...cpuCells(own),
    kbEach,
  ];
  return {
    figures: {
      'live-vs-stock': ratioOf(cpuTotals(turns[1]), cpuTotals(turns[0])),
      'live-kb': spreadOf([kb[0]]),
    },
    tables: [
      {
        title: `One post to ${formatNumber(subscribers)} subscribers`,
        columns: ['Server', 'ms until the last has it', ...CPU_COLUMNS, 'KB a subscriber'],
        rows: [
          row('Freshet', turns[0], kb[0]),
          row('Stock graphql-ws', turns[1], kb[1]),
          row('Freshet, with `viewerLiked`', personal.slice(2), ''),
        ],
      },
    ],
  };
}

/** Each server has made a post of its own, so ids and dates differ. */
function contentOf(message: string) {
  const { payload } = JSON.parse(message) as {
    payload: { data: { timelineEvents: { edge: { node: { post: Post } } } } };
  };
  const { post } = payload.data.timelineEvents.edge.node;
  return {
    ...post,
    id: typeof post.id,
    createdAt: typeof post.createdAt,
    author: { ...post.author, id: typeof post.author.id },
  };
}
