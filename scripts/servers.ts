// Finds the servers that a checkout needs, and unpacks missing ones into .servers/ without changing the
// system. The installed package does not hold this file: it never downloads anything.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findProgram, findRedis } from '../src/dev/programs.js';
import { unpack } from './unpack.js';

const DEBIAN_POSTGRES = '/usr/lib/postgresql';

/** The path of redis-server or valkey-server. Throws, with the line to run, if there is none to be had. */
export async function locateRedis(): Promise<string> {
  return (
    findRedis() ??
    unpack({
      name: 'Redis',
      program: 'redis-server',
      minVersion: 7,
      condaPackage: 'redis-server',
      debianPackage: 'redis-server',
      brewPackage: 'redis',
    })
  );
}

/** The folder of postgres and initdb. Throws, with the line to run, if there is none to be had. */
export async function locatePostgres(): Promise<string> {
  const folders = [
    spawnSync('pg_config', ['--bindir'], { encoding: 'utf8' }).stdout?.trim() ?? '',
    ...(existsSync(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES) : []).map((version) =>
      join(DEBIAN_POSTGRES, version, 'bin'),
    ),
  ];
  const program =
    findProgram('postgres', { folders, minVersion: 15 }) ??
    (await unpack({
      name: 'PostgreSQL',
      program: 'postgres',
      minVersion: 15,
      condaPackage: 'postgresql>=15',
      debianPackage: 'postgresql',
      brewPackage: 'postgresql',
      owner: postgresOwner(),
    }));
  return dirname(realpathSync(program));
}

/** Whom to run PostgreSQL as, if not this user: it refuses to run as root. */
export function postgresOwner(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const idOf = (flag: string) => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }));
  return { uid: idOf('-u'), gid: idOf('-g') };
}
