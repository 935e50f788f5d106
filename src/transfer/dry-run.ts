import { type Postgres, type Queryable, statement } from '../postgres/postgres.js';
import type { Batches } from './batches.js';
import type { Importer, Tally } from './importer.js';

const BATCH_SIZE = 5000;

// What earlier batches would have written is remembered in a temporary table, so memory stays constant.
const CREATE_MET = statement(
  'import_create_met',
  'CREATE TEMP TABLE met (key text COLLATE "C" PRIMARY KEY) ON COMMIT DROP',
);
const MEET = statement<{ count: number }>(
  'import_meet',
  `WITH new AS (INSERT INTO met SELECT unnest($1::text[]) ON CONFLICT DO NOTHING RETURNING 1)
   SELECT count(*) FROM new`,
);

const countUnmet = async (tx: Queryable, keys: string[]) => (await tx.query(MEET, [keys]))[0]?.count ?? 0;

/** Counts what an import would do. It takes no lock that a server waits for. */
export function rehearse<Item>(
  postgres: Postgres,
  batches: Batches<Item>,
  importer: Importer<Item>,
  tally: Tally,
) {
  return postgres.transaction(async (tx) => {
    await tx.query(CREATE_MET);
    for await (const batch of batches(tx, () => BATCH_SIZE)) {
      tally.users += await countUnmet(
        tx,
        batch.newcomers.map(({ subject }) => `user ${subject}`),
      );
      const outcomes = await importer.judge(tx, batch);
      for (const outcome of new Set(outcomes)) {
        const keys = batch.items.filter((_, index) => outcomes[index] === outcome).map(importer.keyOf);
        const count =
          outcome === 'added' || outcome === 'requested' ? await countUnmet(tx, keys) : keys.length;
        tally[outcome] += count;
        tally.duplicate += keys.length - count;
      }
    }
  });
}
