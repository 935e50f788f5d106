import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { resolveConfig, VARIABLES } from '../../src/config.js';

test('the manual lists every setting, with its default', () => {
  const page = readFileSync(new URL('../../docs/configuration.md', import.meta.url), 'utf8');
  const rows = page.split('\n').map((line) => line.split('|').map((cell) => cell.trim().replaceAll('`', '')));
  const defaults = resolveConfig({ databaseUrl: 'postgresql://required', redisUrl: 'redis://none' });
  const { reads, writes } = defaults.rateLimit;
  const written = {
    ...defaults,
    databaseUrl: 'required',
    redisUrl: undefined,
    rateLimit: `reads=${reads},writes=${writes}`,
  };

  for (const [setting, [variable]] of Object.entries(VARIABLES)) {
    expect(rows.find((row) => row[1] === variable)?.slice(1, 4)).toEqual([
      variable,
      setting,
      String(written[setting] ?? 'none'),
    ]);
  }
});
