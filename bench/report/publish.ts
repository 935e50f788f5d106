import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { ROOT } from '../../scripts/assets.js';
import { SCENARIOS } from '../scenarios/index.js';
import { drawChart } from './chart.js';
import type { Result } from './results.js';
import { formatResults } from './tables.js';

const SECTION = /(?<=<!-- results -->\n)[^]*(?=<!-- \/results -->)/;

/** Replaces these scenarios' results on the performance page, and keeps the others from bench/published.json. */
export async function publish(fresh: Result[], root = ROOT): Promise<void> {
  const [record, page] = [join(root, 'bench/published.json'), join(root, 'docs/performance.md')];
  const earlier = existsSync(record) ? (JSON.parse(await readFile(record, 'utf8')) as Result[]) : [];
  const results = SCENARIOS.flatMap(
    ({ name }) => [...fresh, ...earlier].find(({ scenario }) => scenario === name) ?? [],
  );
  const text = await readFile(page, 'utf8');
  if (!SECTION.test(text)) throw new Error(`${page} has lost its <!-- results --> markers.`);

  const section = [
    '![Each measured figure beside its target](performance.svg)\n',
    ...describeRuns(results),
    formatResults(
      results,
      results.flatMap(({ tables }) => tables),
    ),
  ].join('\n');
  const rounded = JSON.stringify(results, (_, value) =>
    typeof value === 'number' ? Number(value.toPrecision(6)) : value,
  );
  await writeFormatted(record, rounded);
  await writeFormatted(
    page,
    text.replace(SECTION, () => `\n${section}\n`),
  );
  await writeFile(join(root, 'docs/performance.svg'), drawChart(results));
}

/** One description if all came from the same kind of run. Otherwise each names its scenarios. */
function describeRuns(results: Result[]): string[] {
  const runs = new Map<string, string[]>();
  for (const { scenario, command, hardware, data } of results) {
    const run = `- Command: \`${command}\`\n- Hardware: ${hardware}\n- Data: ${data}\n`;
    runs.set(run, [...(runs.get(run) ?? []), scenario]);
  }
  return [...runs].map(([run, scenarios]) =>
    runs.size > 1 ? `For ${scenarios.join(', ')}:\n\n${run}` : run,
  );
}

async function writeFormatted(filepath: string, text: string): Promise<void> {
  await writeFile(filepath, await format(text, { ...(await resolveConfig(filepath)), filepath }));
}
