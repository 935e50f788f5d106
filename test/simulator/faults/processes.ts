import { setTimeout as sleep } from 'node:timers/promises';
import { createPost } from '../clients/posting.js';
import type { Simulation } from '../simulation.js';
import type { Node } from '../system/fleet.js';
import { SLOW, withRedis } from '../system/stores.js';
import { until } from '../system/until.js';

/** A write whose commit holds the log. Others queue behind it. */
export function commitSlowly(sim: Simulation, node?: Node) {
  return createPost(sim, sim.random.pick(sim.watchers).user, { text: SLOW, node });
}

/** Strikes while a write of the node's is committing, so that its client cannot know the outcome. */
async function inMidWrite(sim: Simulation, node: Node, strike: () => Promise<unknown>) {
  const committing = `SELECT FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND application_name = '${node.name}'`;
  let isOver = false;
  await Promise.all([
    commitSlowly(sim, node).finally(() => (isOver = true)),
    until(async () => isOver || (await sim.fleet.sql(committing)).length > 0, 10).then(() =>
      sim.fleet.outage(strike),
    ),
  ]);
}

export async function killApiNode(sim: Simulation, node: Node) {
  const { fleet } = sim;
  await fleet.countTiers(node);
  await inMidWrite(sim, node, () => fleet.stop(node, 'SIGKILL'));
}

/** A graceful restart in another mode. The nodes differ until other faults have restarted the rest. */
export async function changeDelivery({ fleet }: Simulation, node: Node) {
  await fleet.countTiers(node);
  await fleet.outage(() => fleet.stop(node, 'SIGTERM'));
}

export async function restartPostgres(sim: Simulation) {
  const { postgres } = sim.stores;
  await inMidWrite(sim, sim.random.pick(sim.fleet.apis), async () => {
    await postgres.stop(sim.random.pick(['fast', 'immediate'] as const));
    await postgres.start();
  });
}

/**
 * Kills a worker as Redis shows it moving a bucket's mark. The other is frozen meanwhile, so that the
 * write is the victim's, and then carries on from wherever it was.
 */
export async function killWorker(sim: Simulation, victim: Node) {
  const { fleet, random, stores } = sim;
  const frozenPid = fleet.workers.find((worker) => worker !== victim)!.process?.pid;
  await withRedis(random.pick(await stores.masters()), async (client) => {
    const monitor = await client.monitor();
    if (frozenPid) process.kill(frozenPid, 'SIGSTOP');
    const delivering = new Promise<void>((resolve) => {
      monitor.on('monitor', (_, [name, key]: string[], source: string) => {
        if (source === 'lua' && /^set$/i.test(name) && key.endsWith(':mark')) resolve();
      });
    });
    await Promise.race([delivering, sleep(600)]);
    const stopped = fleet.stop(victim, 'SIGKILL');
    if (frozenPid) process.kill(frozenPid, 'SIGCONT');
    monitor.disconnect();
    await stopped;
  });
}
