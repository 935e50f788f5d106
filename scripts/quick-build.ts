import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { copyFile, mkdir, mkdtemp, readdir, rename, rm, stat, symlink, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'esbuild';
import { copyAssets, ROOT, sourceFiles, SOURCES } from './assets.js';

const BUILDS = join(ROOT, 'node_modules/.cache/freshet');
const UNUSED_LIFETIME_MS = 24 * 3600_000;

/**
 * Compiles the sources as they are now, without checking types, and returns the path of the `freshet`
 * command. Each state of the sources gets a folder that appears whole and never changes, so any number
 * of processes can build and run at once.
 */
export async function quickBuild(): Promise<string> {
  const files = await sourceFiles();
  const hash = createHash('sha256');
  for (const file of [...files, join(ROOT, 'package.json'), join(ROOT, 'tsconfig.json')]) {
    const { size, mtimeMs } = await stat(file);
    hash.update(`${file} ${size} ${mtimeMs}\n`);
  }
  const folder = join(BUILDS, hash.digest('hex').slice(0, 16));

  if (!existsSync(folder)) {
    await mkdir(BUILDS, { recursive: true });
    await removeUnused();
    const draft = await mkdtemp(`${folder}-`);
    try {
      await compileInto(draft, files);
      await rename(draft, folder);
    } catch (error) {
      await rm(draft, { recursive: true, force: true });
      // If it is there now, another process finished the same build first.
      if (!existsSync(folder)) throw error;
    }
  }
  await utimes(folder, new Date(), new Date());
  return join(folder, 'dist/cli/main.js');
}

/** Lays the folder out like the installed package. */
async function compileInto(folder: string, files: string[]): Promise<void> {
  const outdir = join(folder, 'dist');
  await build({
    entryPoints: files.filter((file) => file.endsWith('.ts') && !file.endsWith('.d.ts')),
    outbase: SOURCES,
    outdir,
    format: 'esm',
    target: 'node20',
    logLevel: 'error',
  });
  await copyAssets(outdir);
  await copyFile(join(ROOT, 'package.json'), join(folder, 'package.json'));
  await symlink(join(ROOT, 'prisma'), join(folder, 'prisma'), 'junction');
}

async function removeUnused(): Promise<void> {
  for (const name of await readdir(BUILDS)) {
    const usedAtMs = (await stat(join(BUILDS, name)).catch(() => null))?.mtimeMs ?? Date.now();
    if (Date.now() - usedAtMs > UNUSED_LIFETIME_MS) {
      await rm(join(BUILDS, name), { recursive: true, force: true });
    }
  }
}
