import { setTimeout as sleep } from 'node:timers/promises';
import { startFreshet } from '../contenders/freshet.js';
import { drawAuthors, drawReaders } from '../data/dataset.js';
import type { Lab } from '../harness/lab.js';
import { arrive, atRandom, saturate, warm } from '../harness/load.js';
import { pageQuery, pageRequests, POST_FIELDS, postRequest, profileRequest } from '../harness/operations.js';
import { interleave, spreadOf } from '../harness/stats.js';
import { backgroundWrites } from '../harness/writes.js';
import { CPU_COLUMNS, cpuCells, latencyCells, rates } from '../report/cells.js';
import type { Findings } from '../report/results.js';

/** Freshet alone, on work that the contenders do not do. */
export async function workloads(lab: Lab): Promise<Findings> {
  const { size, main } = lab;
  const freshet = await startFreshet(lab, await lab.copyOf(main));
  const readers = drawReaders(main, size.readers);
  const authors = drawAuthors(main, readers.length);
  const pages = pageRequests(readers);
  const posts = authors.map((author) => postRequest(author));
  const profiles = readers.map((reader, index) => profileRequest(reader, authors[index]!));
  const share = (requests: Buffer[], tenths: number) => Array.from({ length: tenths }, () => requests).flat();
  const whileWriting = await backgroundWrites(freshet, main);

  async function measure(name: string, requests: Buffer[], settle?: () => Promise<void>) {
    await warm(freshet, [...new Set(requests)], size.turnMs / 2);
    const next = atRandom(requests);
    const [turns] = await interleave(Math.ceil(size.rounds / 2), [freshet], () =>
      saturate(freshet, next, size.turnMs, settle),
    );
    const latencies = await arrive(freshet.port, next, size.arrivalRate, sleep(size.turnMs));
    return [name, spreadOf(rates(turns)), ...latencyCells(latencies), ...cpuCells(turns)];
  }

  const rows = [
    await whileWriting(() =>
      measure('A page with `viewerLiked`', pageRequests(readers, pageQuery(`${POST_FIELDS} viewerLiked`))),
    ),
    await measure(
      '60% timelines, 30% profiles, 10% posts',
      [...share(pages, 6), ...share(profiles, 3), ...posts],
      freshet.drain,
    ),
    await measure('Posts, with their delivery', posts, freshet.drain),
  ];
  const columns = ['Work', 'Operations a second', 'p50 ms', 'p99 ms', ...CPU_COLUMNS];
  return {
    figures: {},
    tables: [{ title: `Other work. Latency is at ${size.arrivalRate} operations a second`, columns, rows }],
  };
}
