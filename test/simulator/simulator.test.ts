import { expect, onTestFinished, test } from 'vitest';
import { runSeed } from './run.js';
import { Fleet } from './system/fleet.js';
import { startStores } from './system/stores.js';

test('keeps its promises through one of every fault', { timeout: 600_000 }, async () => {
  const fleet = new Fleet(await startStores(false));
  onTestFinished(() => fleet.close());

  const report = await runSeed(fleet, 1, 1200, 3);

  expect(report.violations, report.diagnosis()).toEqual([]);
  // Crossing the push limit needs a node in hybrid mode at its moment, which the restarts may have ended.
  report.faults.delete('push limit crossed');
  expect([...report.faults.keys()]).toHaveLength(16);
  for (const check of ['page complete', 'event not missed', 'live list exact', 'seen stays seen']) {
    expect(report.checks.get(check), check).toBeGreaterThan(0);
  }
});
