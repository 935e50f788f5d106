import { LRUCache } from 'lru-cache';
import { type Postgres, type Queryable, statement } from '../postgres/postgres.js';
import type { FileOptions, Row, RowFile } from './files/rows.js';
import { type Batch, prepareBatch } from './newcomers.js';
import { BadRow } from './values.js';

export interface ImportOptions extends FileOptions {
  dryRun?: boolean;
  /** No server shares the database, so a batch may take as long as it likes. */
  isAlone?: boolean;
  /** Takes ids such as `12.0` as they stand. */
  literalIds?: boolean;
  /** Each file is read twice: once to find what would stop the import, and once to write. */
  onProgress?: (phase: 'checking' | 'importing', fraction: number) => void;
  onBadRow?: (line: number, problem: string) => void;
}

/** What became of a file's follows or posts. */
export interface Tally {
  added: number;
  /** Follows that wait for a private account's approval. */
  requested: number;
  /** Users created. */
  users: number;
  /** Twice in the file, or already in the database. */
  duplicate: number;
  self: number;
  blocked: number;
  /** They name a deleted account. */
  erased: number;
  bad: number;
}

export interface ImportReport extends Tally {
  /** How the file was understood. */
  description: string;
}

/** What differs between follows and posts. */
export interface Importer<Item> {
  /** The tables to analyze as they grow. */
  tables: string[];
  maxBatchSize: number;
  toItems(values: Row['values']): Item[] | BadRow | 'self';
  /** Equal for duplicates. */
  keyOf(item: Item): string;
  subjectsOf: (item: Item) => string[];
  write(database: Queryable, batch: Batch<Item>): Promise<Partial<Tally>>;
  /** What `write` would do with each item. */
  judge(database: Queryable, batch: Batch<Item>): Promise<(keyof Tally)[]>;
}

/** Every write of a running server waits for a batch, so batches are sized by how long they take. */
const BATCH_TARGET_MS = 100;
const MIN_BATCH_SIZE = 100;
const MAX_KNOWN_USERS = 200_000;
const FIRST_ANALYZE_AT = 2000;

// A dry run remembers what it has met in a temporary table, which keeps its own memory constant.
const CREATE_MET = statement(
  'import_create_met',
  'CREATE TEMP TABLE met (key text COLLATE "C" PRIMARY KEY) ON COMMIT DROP',
);
const MEET = statement<{ count: number }>(
  'import_meet',
  'WITH new AS (INSERT INTO met SELECT unnest($1::text[]) ON CONFLICT DO NOTHING RETURNING 1) SELECT count(*) FROM new',
);

/** Reads the whole file without writing, so that a damaged one changes nothing. */
export async function checkFile(
  file: RowFile,
  options: ImportOptions,
  onRow?: (row: Row) => void,
): Promise<void> {
  for await (const row of file.rows((fraction) => options.onProgress?.('checking', fraction))) onRow?.(row);
}

export async function runImport<Item>(
  postgres: Postgres,
  file: RowFile,
  importer: Importer<Item>,
  options: ImportOptions,
): Promise<ImportReport> {
  const tally: Tally = {
    added: 0,
    requested: 0,
    users: 0,
    duplicate: 0,
    self: 0,
    blocked: 0,
    erased: 0,
    bad: 0,
  };
  let batchSize = options.dryRun || options.isAlone ? importer.maxBatchSize : MIN_BATCH_SIZE;

  async function* batches(database: Queryable) {
    const known = new LRUCache<string, true>({ max: MAX_KNOWN_USERS });
    const prepare = async (items: Item[]) => {
      const batch = await prepareBatch(database, items, importer.subjectsOf, known);
      tally.erased += items.length - batch.items.length;
      return batch;
    };
    const waiting = new Map<string, Item>();
    for await (const row of file.rows((fraction) => options.onProgress?.('importing', fraction))) {
      const items = row.problem ? new BadRow(row.problem) : importer.toItems(row.values);
      if (items instanceof BadRow) {
        tally.bad++;
        options.onBadRow?.(row.line, items.problem);
      } else if (items === 'self') tally.self++;
      else {
        for (const item of items) {
          const key = importer.keyOf(item);
          if (waiting.has(key)) tally.duplicate++;
          else waiting.set(key, item);
        }
      }
      if (waiting.size < batchSize) continue;
      yield await prepare([...waiting.values()]);
      waiting.clear();
    }
    if (waiting.size > 0) yield await prepare([...waiting.values()]);
  }

  async function write() {
    const analyze = () => postgres.pool.query(`ANALYZE ${importer.tables.join(', ')}`);
    let analyzeAt = FIRST_ANALYZE_AT;
    for await (const batch of batches(postgres)) {
      if (batch.items.length === 0) continue;
      const startMs = performance.now();
      const counts = await importer.write(postgres, batch);
      const fitting = (batch.items.length * BATCH_TARGET_MS) / (performance.now() - startMs);
      if (!options.isAlone)
        batchSize = Math.max(MIN_BATCH_SIZE, Math.min(fitting, batchSize * 1.5, importer.maxBatchSize));
      for (const [outcome, count] of Object.entries(counts)) tally[outcome as keyof Tally] += count;
      if (tally.added < analyzeAt) continue;
      await analyze();
      analyzeAt *= 10;
    }
    if (tally.added >= FIRST_ANALYZE_AT) await analyze();
  }

  async function rehearse(tx: Queryable) {
    await tx.query(CREATE_MET);
    const countUnmet = async (keys: string[]) => (await tx.query(MEET, [keys]))[0]?.count ?? 0;
    for await (const batch of batches(tx)) {
      tally.users += await countUnmet(batch.newcomers.map(({ subject }) => `user ${subject}`));
      const outcomes = await importer.judge(tx, batch);
      for (const outcome of new Set(outcomes)) {
        const keys = batch.items
          .filter((_, index) => outcomes[index] === outcome)
          .map((item) => importer.keyOf(item));
        const count = outcome === 'added' || outcome === 'requested' ? await countUnmet(keys) : keys.length;
        tally[outcome] += count;
        tally.duplicate += keys.length - count;
      }
    }
  }

  await (options.dryRun ? postgres.transaction(rehearse) : write());
  return { ...tally, description: file.description };
}
