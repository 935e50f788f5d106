import { setTimeout as sleep } from 'node:timers/promises';
import { begin, tick } from '../model/time.js';
import type { Simulation } from '../simulation.js';

const HOUR_MS = 3_600_000;
/** Within the log's retention, so that no cursor may expire. */
const LAST_DAY = 24;

export async function setClockBack(sim: Simulation) {
  await setClock(sim, sim.random.pick([1000, 60_000, 11 * HOUR_MS]));
  await sleep(500);
  await setClock(sim, 0);
}

/** To a partition that the workers have made ahead, or past those. After 8 days, reposts resurface. */
export async function rollOver(sim: Simulation) {
  const { day } = sim.world;
  const days = day.latest + sim.random.pick([2, 4, 8]);
  if (days > LAST_DAY) return false;
  const span = begin();
  day.set(days, span);
  await setClock(sim, 0);
  // A batch that is waiting for the log's head may still hold the old clock, and one after it cannot.
  await sim.fleet.sql('SELECT FROM feed_head FOR UPDATE');
  span.to = tick();
}

function setClock({ fleet, world }: Simulation, backMs: number) {
  return fleet.sql(`
    CREATE OR REPLACE FUNCTION feed_clock_ms() RETURNS bigint LANGUAGE sql
    RETURN floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint + ${world.day.latest * 24 * HOUR_MS - backMs}`);
}
