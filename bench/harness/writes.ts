import type { Freshet } from '../contenders/freshet.js';
import { drawAuthors, drawReaders, type Dataset } from '../data/dataset.js';
import { pick, seeded } from '../data/random.js';
import { arrive, atRandom } from './load.js';
import { likeRequest, postRequest } from './operations.js';

/** Half are posts, and half are likes of recent posts. */
const WRITES_PER_SECOND = 20;
const DRAWN = 2000;

/** Returns a function that runs some work while writes go on through Freshet. */
export async function backgroundWrites(freshet: Freshet, dataset: Dataset) {
  const { rows } = await freshet.database.pool.query<{ id: string }>(
    `SELECT id FROM posts ORDER BY id DESC LIMIT ${DRAWN}`,
  );
  const random = seeded(6);
  const likers = drawReaders(dataset, DRAWN);
  const next = atRandom(
    drawAuthors(dataset, DRAWN).flatMap((author) => [
      postRequest(author),
      likeRequest(pick(likers, random), pick(rows, random).id),
    ]),
  );
  return async <Outcome>(work: () => Promise<Outcome>): Promise<Outcome> => {
    const working = work();
    await arrive(freshet.port, next, WRITES_PER_SECOND, working);
    return working;
  };
}
