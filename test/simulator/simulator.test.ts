import { expect, onTestFinished, test } from 'vitest';
import { faultsFor } from './faults/schedule.js';
import { runSeed } from './run.js';
import { Fleet } from './system/fleet.js';
import { startStores } from './system/stores.js';

test('keeps its promises through one of every fault', { timeout: 600_000 }, async () => {
  const fleet = new Fleet(await startStores(false));
  onTestFinished(() => fleet.close());

  const report = await runSeed(fleet, 1, 1500);

  expect(report.violations, report.diagnosis()).toEqual([]);
  // It needs a node in hybrid mode at its moment, which the restarts may have ended.
  const certain = faultsFor(false).filter(({ name }) => name !== 'push limit crossed');
  expect([...report.faults.keys()]).toEqual(expect.arrayContaining(certain.map(({ name }) => name)));
  for (const check of ['page complete', 'event not missed', 'live list exact', 'seen stays seen']) {
    expect(report.checks.get(check), check).toBeGreaterThan(0);
  }
});
