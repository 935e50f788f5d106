import { expect, test } from 'vitest';
import { Resets } from './checks/resets.js';
import { HOME } from './model/feeds.js';
import { begin, tick } from './model/time.js';
import { User } from './model/world.js';
import { Report } from './report.js';

test("a reset that overtakes its write's answer leaves an erasure its own reset, and no more", () => {
  const [report, user] = [new Report(), new User('reader')];
  const resets = new Resets(report, user, HOME, tick());
  const [erasure, follow] = [begin(), begin()];
  user.resetCauses.push({ span: erasure, resets: 1 }, { span: follow, resets: 1 });
  resets.check('SOURCES_CHANGED', tick());
  follow.to = tick();

  resets.check('SOURCES_CHANGED', tick());
  expect(report.violations).toEqual([]);
  resets.check('SOURCES_CHANGED', tick());
  expect(report.violations).toHaveLength(1);
});
