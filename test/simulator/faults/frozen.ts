// Processes that stop running but keep their connections, as in a paused machine or a long stall.
import { setTimeout as sleep } from 'node:timers/promises';
import { checkNotReady, checkOthersGoOn, checkReadyAgain } from '../checks/progress.js';
import type { Simulation } from '../simulation.js';
import type { Node } from '../system/fleet.js';
import { whileFrozen } from '../system/freeze.js';
import { withPostgres } from '../system/stores.js';
import { inMidWrite } from './processes.js';

export const freezeApiNode = (sim: Simulation) => freezeOneOf(sim, sim.fleet.apis);
export const freezeWorker = (sim: Simulation) => freezeOneOf(sim, sim.fleet.workers);

/**
 * The worst moment is just before a COMMIT, with the transaction's locks held. So it waits a little for one,
 * and keeps it back. The node stays frozen until the others have shown that they do not need it.
 */
async function freezeOneOf(sim: Simulation, nodes: Node[]) {
  const { canary, fleet, gateway, random } = sim;
  await fleet.allUp();
  // A node that has just started needs half a second of processor time up to its first write. Beside other seeds
  // that can take ten, which would look like a wait for the frozen node.
  await Promise.all(fleet.apis.map((node) => canary.untilWrites(node)));
  const commits = new Map(nodes.map((node) => [node, node.network.postgres.hold(/COMMIT/)]));
  const catches = [...commits].map(([node, { caught }]) => caught.then(() => node));
  const committing = await Promise.race([...catches, sleep(800)]);
  const victim = committing ?? random.pick(nodes);
  sim.report.note(`${victim.name} freezes${committing ? ' before a COMMIT' : ''}`);
  for (const [node, commit] of commits) if (node !== victim) void commit.release();

  const meanwhile = () => Promise.all([checkOthersGoOn(sim, victim), sleep(random.between(500, 2500))]);
  const freeze = () => whileFrozen([victim.process!.pid], meanwhile);
  await fleet.outage(() => gateway.without(victim, freeze).finally(commits.get(victim)!.release), victim);
}

/** Every process of PostgreSQL's, until the API nodes have given up on it. */
export async function freezePostgres(sim: Simulation) {
  const { fleet, stores } = sim;
  await fleet.allUp();
  await inMidWrite(sim, sim.random.pick(fleet.apis), async () => {
    await withPostgres(stores.postgres.url, (client) =>
      // The postmaster goes first, so that it starts no process after they have been listed.
      whileFrozen([stores.postgres.pid], async () => {
        const { rows } = await client.query('SELECT pid FROM pg_stat_activity');
        const pids = rows.map(({ pid }) => pid);
        await whileFrozen(pids, () => checkNotReady(sim));
      }),
    );
    await checkReadyAgain(sim);
  });
}
