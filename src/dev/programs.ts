import { spawnSync } from 'node:child_process';
import { accessSync, constants } from 'node:fs';
import { delimiter, join } from 'node:path';

/** The path of Redis 7 or later, or of Valkey, if one is installed. */
export function findRedis(): string | undefined {
  return findProgram('redis-server', { minVersion: 7 }) ?? findProgram('valkey-server');
}

/** The path of a program that is on PATH, or else in one of `folders`. */
export function findProgram(
  name: string,
  { folders = [], minVersion }: { folders?: string[]; minVersion?: number } = {},
): string | undefined {
  const file = process.platform === 'win32' ? `${name}.exe` : name;
  return [...(process.env.PATH ?? '').split(delimiter), ...folders]
    .filter(Boolean)
    .map((folder) => join(folder, file))
    .find((path) => isExecutable(path) && (minVersion === undefined || majorVersionOf(path) >= minVersion));
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Zero for a program that does not run. */
export function majorVersionOf(path: string): number {
  const { stdout, status } = spawnSync(path, ['--version'], { encoding: 'utf8' });
  return status === 0 ? Number(/\d+/.exec(stdout)?.[0]) : 0;
}
