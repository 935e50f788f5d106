import type { Freshet } from './freshet.js';

/** Makes the log's clock, and so new ids and partitions, run this many days from the real time. */
export async function shiftClock(freshet: Freshet, days: number) {
  await freshet.sql(`
    CREATE OR REPLACE FUNCTION feed_clock_ms() RETURNS bigint LANGUAGE sql
    RETURN floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint + ${Math.round(days * 86_400_000)}`);
}
