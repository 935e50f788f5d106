// Runs the same operations through several ways of delivery, each on a database and a Redis of its own.
import { startFreshet } from '../contenders/freshet.js';
import { drawAuthors, drawReaders } from '../data/dataset.js';
import { mostFollowed } from '../data/graph.js';
import { pick, range, seeded } from '../data/random.js';
import { comparePages } from '../harness/answers.js';
import type { Lab } from '../harness/lab.js';
import { flood, inOrder, saturate } from '../harness/load.js';
import { pageRequests, postRequest } from '../harness/operations.js';
import { interleave } from '../harness/stats.js';

const CELEBRITIES = 20;

/** `scale` shortens the mixes whose operations cost more, so that all take about as long. */
const MIXES = [
  { name: 'Read-heavy', postShare: 0.02, celebrityShare: 0, scale: 1 },
  { name: 'Write-heavy', postShare: 0.7, celebrityShare: 0, scale: 0.5 },
  { name: 'Celebrity-heavy', postShare: 0.1, celebrityShare: 0.5, scale: 0.6 },
];

/** Returns, for each mix, each variant's turns. Their CPU includes delivering all that they posted. */
export async function runMixes(lab: Lab, variants: Record<string, Record<string, string>>, rounds: number) {
  const { size, main } = lab;
  const databases: string[] = [];
  while (databases.length < Object.keys(variants).length) databases.push(await lab.copyOf(main));
  const starting = Object.entries(variants).map(([name, env], index) =>
    startFreshet(lab, databases[index]!, name, env),
  );
  // If one fails, the others must still have started by the time the lab stops them.
  await Promise.allSettled(starting);
  const nodes = await Promise.all(starting);
  const readers = drawReaders(main, size.readers);
  await comparePages(nodes, readers);

  const pages = pageRequests(readers);
  const ordinary = drawAuthors(main, 2 * size.mixOperations).map((author) => postRequest(author));
  const famous = mostFollowed(lab.graph, CELEBRITIES).map((author) => postRequest(author));
  const random = seeded(8);
  const draw = ({ postShare, celebrityShare, scale }: (typeof MIXES)[number]) =>
    range(Math.round(size.mixOperations * scale)).map(() =>
      pick(random() >= postShare ? pages : random() < celebrityShare ? famous : ordinary, random),
    );

  const warming = [...pages, ...draw({ name: 'Warming', postShare: 0.2, celebrityShare: 0, scale: 1 })];
  for (const node of nodes) await flood(node.port, inOrder(warming)).then(node.drain);

  const outcomes = [];
  for (const mix of MIXES) {
    const operations = range(rounds).map(() => draw(mix));
    const turns = await interleave(rounds, nodes, (node, round) =>
      saturate(node, inOrder(operations[round]!), Infinity, node.drain),
    );
    outcomes.push({ name: mix.name, turns });
  }
  return outcomes;
}
