import { setTimeout as sleep } from 'node:timers/promises';

/** Only ends a wait that would never end: no check depends on how fast the machine is. */
export const PATIENCE_MS = 60_000;

/** Says whether the condition came to hold. */
export async function until(holds: () => unknown, intervalMs = 25, patienceMs = PATIENCE_MS) {
  const deadlineMs = performance.now() + patienceMs;
  while (!(await holds())) {
    if (performance.now() > deadlineMs) return false;
    await sleep(intervalMs);
  }
  return true;
}
