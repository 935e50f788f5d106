import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { startFreshet } from '../contenders/freshet.js';
import { drawReaders } from '../data/dataset.js';
import { pick, range, seeded } from '../data/random.js';
import { Connection } from '../harness/http.js';
import type { Lab } from '../harness/lab.js';
import { arrive, atRandom, warm } from '../harness/load.js';
import { pageRequests, postRequest } from '../harness/operations.js';
import { highest, interleave, median, percentile, ratioOf, spreadOf, timeMs } from '../harness/stats.js';
import { formatNumber } from '../report/cells.js';
import type { Findings } from '../report/results.js';

const ORDINARY_FOLLOWERS = 100;
/** They take turns: one who posted as often as the celebrity would soon be pulled too. */
const ORDINARY_AUTHORS = 60;
const POSTS_PER_TURN = 10;

export async function celebrity(lab: Lab): Promise<Findings> {
  const { graph, size } = lab;
  const readers = drawReaders(lab.main, size.readers);
  const followers = readers.slice(0, ORDINARY_FOLLOWERS);
  const star = Math.max(graph.users, size.celebrityFollowers) + 1;
  const ordinary = range(ORDINARY_AUTHORS, star + 1);
  // Every reader follows the celebrity. The rest of the followers have an account and do nothing.
  const followsSql = `SELECT generate_series(1, ${star - 1}), ${star} UNION ALL
    SELECT a, b FROM unnest(ARRAY[${followers.join()}]) a, unnest(ARRAY[${ordinary.join()}]) b`;
  const extra = { users: star + ORDINARY_AUTHORS - graph.users, followsSql };
  const freshet = await startFreshet(
    lab,
    await lab.copyOf({ name: 'celebrity', graph, posts: size.posts / 5, extra }),
  );

  const pages = pageRequests(readers);
  await warm(freshet, pages, size.turnMs);
  const nextPage = atRandom(pages);
  const random = seeded(7);
  let posted = 0;

  async function postAndRead(authors: readonly number[]): Promise<number[]> {
    const connection = new Connection(freshet.port);
    const timesMs = [];
    try {
      for (let count = 0; count < POSTS_PER_TURN; count++) {
        await sleep(size.turnMs / POSTS_PER_TURN);
        const text = randomUUID();
        const post = postRequest(authors[posted++ % authors.length]!, text);
        const page = pick(pages.slice(0, followers.length), random);
        timesMs.push(
          await timeMs(async () => {
            await connection.send(post);
            assert(
              (await connection.send(page)).includes(text),
              'A follower did not get an acknowledged post.',
            );
          }),
        );
      }
    } finally {
      connection.close();
    }
    await freshet.drain();
    return timesMs;
  }
  async function takeTurn(authors: readonly number[]) {
    const posting = postAndRead(authors);
    const othersMs = await arrive(freshet.port, nextPage, size.arrivalRate, posting);
    return { visibleMs: median(await posting), p50Ms: median(othersMs), p99Ms: percentile(othersMs, 0.99) };
  }

  await interleave(1, [[star], ordinary], takeTurn);
  const turns = await interleave(2 * size.rounds - 1, [[star], ordinary], takeTurn);
  const measures = ['visibleMs', 'p50Ms', 'p99Ms'] as const;
  const series = (side: 0 | 1, measure: (typeof measures)[number]) =>
    turns[side].map((turn) => turn[measure]);
  const ratio = (measure: (typeof measures)[number]) => ratioOf(series(0, measure), series(1, measure));
  return {
    figures: { 'celebrity-vs-ordinary': highest([ratio('visibleMs'), ratio('p99Ms')]) },
    tables: [
      {
        title: `Posting, while others read ${size.arrivalRate} pages a second`,
        columns: [
          "Author's followers",
          'ms until a follower has read it',
          "Others' p50 ms",
          "Others' p99 ms",
        ],
        rows: ([0, 1] as const).map((side) => [
          formatNumber(side === 0 ? star - 1 : followers.length),
          ...measures.map((measure) => spreadOf(series(side, measure))),
        ]),
      },
    ],
  };
}
