// The only checks that depend on the clock on the wall.
import { setTimeout as sleep } from 'node:timers/promises';
import { poll } from '../clients/reading.js';
import type { Simulation } from '../simulation.js';
import type { Node } from '../system/fleet.js';
import { until } from '../system/until.js';

/** The promise after a failover. */
const READY_MS = 10_000;
/**
 * For several requests in a row, on a machine that may be busy. Waiting for a frozen process would last as long as
 * the freeze, or end in a failure that no outage excuses.
 */
const BYSTANDER_MS = 10_000;

/** While a process is frozen, the others take writes and read markers, count likes and send notifications. */
export async function checkOthersGoOn(sim: Simulation, frozen: Node) {
  const { world, claims, canary, report } = sim;
  const steps = new Map<string, string>();
  const reach = (step: string) => void steps.set(step, steps.get(step) ?? `${step} at ${report.elapsed}`);
  const marks = world.members.map((user) => claims.using(user, () => poll(sim, user, 'spare')));
  const work = Promise.all([
    canary.postAndLike(sim.fleet.apis, reach),
    Promise.all(marks).then(() => reach('markers read')),
  ]);
  try {
    await inTime(sim, 'others go on', `work without ${frozen.name}`, work, BYSTANDER_MS);
  } catch (error) {
    // Still frozen. Work that ends now was slow, and work that does not is waiting for the frozen node.
    await Promise.race([work, sleep(BYSTANDER_MS)]);
    throw error;
  } finally {
    report.note(`with ${frozen.name} frozen: ${[...steps.values()].join(', ') || 'no step'}`);
  }
}

/** From the moment at which PostgreSQL can be reached, each node is ready, and each API node writes. */
export function checkReadyAgain(sim: Simulation, nodes = sim.fleet.nodes) {
  const recovers = async (node: Node) => {
    await until(() => sim.fleet.isReady(node), 100);
    if (node.role === 'api') await sim.canary.untilWrites(node);
  };
  return Promise.all(
    nodes.map((node) => inTime(sim, 'ready again', `${node.name}'s recovery`, recovers(node))),
  );
}

/** While PostgreSQL does not answer, the API nodes say so, rather than hang with it. */
export function checkNotReady(sim: Simulation) {
  const work = Promise.all(sim.fleet.apis.map((node) => until(async () => !(await sim.fleet.isReady(node)))));
  return inTime(sim, 'outage reported', 'failing /readyz', work);
}

async function inTime(
  { report }: Simulation,
  check: string,
  what: string,
  work: Promise<unknown>,
  boundMs = READY_MS,
) {
  const startedAtMs = performance.now();
  const isDone = await Promise.race([work.then(() => true), sleep(boundMs, false, { ref: false })]);
  report.require(check, isDone, () => `${what} took over ${boundMs} ms`);
  report.note(`${what} took ${Math.round(performance.now() - startedAtMs)} ms`);
}
