import { readFileSync } from 'node:fs';
import type { ChildServer } from '../../src/dev/child-server.js';
import { until } from './until.js';

/** For every contender. `freshet serve` turns pretenuring off by itself, and the others' caches should gain as much. */
export const NODE_FLAGS = [
  '--no-allocation-site-pretenuring',
  '--expose-gc',
  '--import',
  new URL('memory-probe.js', import.meta.url).href,
];

/** Heap and buffers after garbage collection, of a server that was started with those flags. */
export async function heldBytes(server: ChildServer): Promise<number> {
  const latest = () => [...server.output().matchAll(/^memory (\d+) (\d+)\n/gm)].at(-1);
  const before = latest()?.[1];
  process.kill(server.pid, 'SIGUSR2');
  await until('the server tells its memory', () => latest()?.[1] !== before);
  return Number(latest()![2]);
}

/** The most that a process has had resident since it started. */
export function peakResidentMb(pid: number): number {
  return Number(/^VmHWM:\s+(\d+) kB/m.exec(readFileSync(`/proc/${pid}/status`, 'latin1'))![1]) / 1024;
}
