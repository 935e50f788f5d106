import { checkQuietPoint, checkRecovery } from './checks/quiet.js';
import { tokenFor } from './clients/accounts.js';
import { Claims } from './clients/claims.js';
import { Gateway } from './clients/gateway.js';
import { Watcher } from './clients/watcher.js';
import { act, populate } from './clients/workload.js';
import { deal, Injector } from './faults/schedule.js';
import { World } from './model/world.js';
import { Random } from './random.js';
import { Abandoned, Report } from './report.js';
import type { Simulation } from './simulation.js';
import type { Fleet, Node } from './system/fleet.js';
import { restartedIn } from './system/settings.js';

const CLIENTS = 16;
const WATCHERS = 6;
/** A round is one deal of the faults, and ends in a quiet point. */
const OPERATIONS_PER_ROUND = 2000;

/**
 * One seed, on an empty database. The seed fixes the settings, the network, the order of
 * the faults and each client's dice; how they interleave is up to the machine.
 */
export async function runSeed(
  fleet: Fleet,
  seed: number,
  operations: number,
  restartsPerRound = 1,
): Promise<Report> {
  const report = new Report();
  const sim: Simulation = {
    random: new Random(seed, 'network'),
    report,
    world: new World(),
    claims: new Claims(),
    gateway: new Gateway(fleet, report, new Random(seed, 'gateway')),
    admin: { token: await tokenFor('admin', true) },
    watchers: [],
    fleet,
    stores: fleet.stores,
  };
  const onError = (error: unknown) => {
    if (!(error instanceof Abandoned)) report.violations.push(`[simulator] ${(error as Error).stack}`);
  };

  try {
    await fleet.begin(seed, report);
    await populate(sim);
    const watched = sim.random.shuffled(sim.world.members).slice(0, WATCHERS);
    sim.watchers.push(...watched.map((user) => new Watcher(sim, user, onError)));
    await Promise.all(sim.watchers.map((watcher) => watcher.open()));

    const rounds = Math.max(1, Math.round(operations / OPERATIONS_PER_ROUND));
    for (let round = 1; round <= rounds && report.violations.length === 0; round++) {
      fleet.nextRound = seed + round * restartsPerRound;
      const names = Array.from({ length: restartsPerRound }, (_, back) =>
        restartedIn(fleet.nextRound - 1 - back),
      );
      const restarted = fleet.nodes.filter(({ name }) => names.includes(name));
      const part = (name: string) => ({ ...sim, random: new Random(seed, `round ${round} ${name}`) });
      await runRound(part, restarted, (operations * round) / rounds, onError);
      report.note('quiet point');
      if (report.violations.length === 0) await checkQuietPoint(sim);
    }
    if (report.violations.length === 0) await checkRecovery(sim);
    await Promise.all(fleet.apis.map((node) => node.process && fleet.countTiers(node)));
  } catch (error) {
    onError(error);
  } finally {
    await Promise.all(sim.watchers.map((watcher) => watcher.close()));
    sim.gateway.close();
    if (report.violations.length > 0) fleet.noteErrors();
  }
  return report;
}

/** The clients work until the operations are done and the faults, which are spread over them, are over. */
async function runRound(
  part: (name: string) => Simulation,
  restarted: Node[],
  target: number,
  onError: (error: unknown) => void,
) {
  const { report } = part('faults');
  const injector = new Injector(onError);
  const first = report.operations.total;
  const faults = deal(part('faults'), restarted).map((fault, index, { length }) => ({
    fault,
    sim: part(`fault ${index}`),
    // The last stretch is left to show what the last faults did.
    dueAt: first + (0.85 * (target - first) * (index + 1)) / length,
  }));
  const isOver = () =>
    report.violations.length > 0 ||
    (report.operations.total >= target && faults.length === 0 && injector.pending === 0);

  async function client(sim: Simulation) {
    while (!isOver()) {
      if (faults[0]?.dueAt <= report.operations.total) {
        const next = faults.shift()!;
        injector.start(next.sim, next.fault);
      }
      await act(sim);
    }
  }
  await Promise.all(
    Array.from({ length: CLIENTS }, (_, index) => client(part(`client ${index}`)).catch(onError)),
  );
  await injector.healed();
}
