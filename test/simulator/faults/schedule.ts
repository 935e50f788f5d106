import type { Simulation } from '../simulation.js';
import type { Node } from '../system/fleet.js';
import { crossPushLimit, dropSockets, stopReading } from './clients.js';
import { rollOver, setClockBack } from './clock.js';
import { changeDelivery, commitSlowly, killApiNode, killWorker, restartPostgres } from './processes.js';
import * as redis from './redis.js';

export interface Fault {
  name: string;
  /** Faults of one lane take turns. Those of different lanes overlap. */
  lane: string;
  /** Resolves once the fault is over, with false if there was nothing to inject it into. */
  inject(sim: Simulation): Promise<unknown>;
  /** What an operator's supervisor would do, which need not hold up the lane. */
  repair?(sim: Simulation): Promise<unknown>;
}

function restartOf(node: Node): Fault {
  const restart = ({ fleet }: Simulation) => fleet.start(node);
  if (node.role === 'worker') {
    // It watches Redis for its moment, so Redis must be there.
    return { name: 'worker killed', lane: 'redis', inject: (sim) => killWorker(sim, node), repair: restart };
  }
  const [name, stop] =
    node.name === 'api1' ? ['API node killed', killApiNode] : ['delivery changed', changeDelivery];
  // The lane is held until it is back, so that one API node is always up.
  return { name, lane: 'api', inject: (sim) => stop(sim, node).then(() => restart(sim)) };
}

function faultsFor(isCluster: boolean): Fault[] {
  return [
    { name: 'Redis flushed', lane: 'redis', inject: redis.flush },
    { name: 'Redis keys deleted', lane: 'redis', inject: redis.deleteKeys },
    { name: 'Redis evicting', lane: 'redis', inject: redis.evict },
    { name: 'Redis full', lane: 'redis', inject: redis.fillUp },
    { name: 'Redis from a snapshot', lane: 'redis', inject: redis.restoreSnapshot },
    { name: 'Redis stopped', lane: 'redis', inject: redis.stop },
    { name: 'Redis hung', lane: 'redis', inject: redis.hang },
    ...(isCluster ? [{ name: 'Redis failover', lane: 'redis', inject: redis.failOver }] : []),
    { name: 'PostgreSQL restarted', lane: 'postgres', inject: restartPostgres },
    { name: 'slow commit', lane: 'postgres', inject: (sim) => commitSlowly(sim) },
    { name: 'clock set back', lane: 'clock', inject: setClockBack },
    { name: 'partition rollover', lane: 'clock', inject: rollOver },
    { name: 'sockets dropped', lane: 'sockets', inject: dropSockets },
    { name: 'client not reading', lane: 'reader', inject: stopReading },
    { name: 'push limit crossed', lane: 'graph', inject: crossPushLimit },
  ];
}

/** Every fault once, and those that cost nothing again, in the seed's order. */
export function deal({ random, stores }: Simulation, restarted: Node[]): Fault[] {
  const faults = faultsFor(stores.isCluster);
  const again = ['sockets dropped', 'sockets dropped', 'sockets dropped', 'partition rollover'];
  const repeats = again.map((name) => faults.find((fault) => fault.name === name)!);
  return random.shuffled([...faults, ...repeats, ...restarted.map(restartOf)]);
}

/** Runs faults beside the clients. */
export class Injector {
  readonly #lanes = new Map<string, Promise<unknown>>();
  readonly #all: Promise<unknown>[] = [];
  /** Faults that are waiting or under way, apart from their repairs. */
  pending = 0;

  constructor(private readonly onError: (error: unknown) => void) {}

  start(sim: Simulation, { name, lane, inject, repair }: Fault) {
    const { report } = sim;
    this.pending++;
    const turn = this.#lanes.get(lane) ?? Promise.resolve();
    const injected = turn
      .then(async () => {
        if (report.violations.length > 0) return;
        report.note(`${name}: begins`);
        if ((await inject(sim)) !== false) report.faults.add(name);
        report.note(`${name}: over`);
      })
      .catch(this.onError)
      .finally(() => this.pending--);
    this.#lanes.set(lane, injected);
    this.#all.push(injected.then(() => report.violations.length === 0 && repair?.(sim)).catch(this.onError));
  }

  async healed() {
    await Promise.all(this.#all.splice(0));
  }
}
