// Builds dist/, which is what the package ships.
import { spawnSync } from 'node:child_process';
import { chmod, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { copyAssets, ROOT } from './assets.js';

const dist = join(ROOT, 'dist');
const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');

await rm(dist, { recursive: true, force: true });
// Every install from git runs this, and checking types is most of the time. `npm run typecheck` does that.
const { status } = spawnSync(process.execPath, [tsc, '--project', ROOT, '--noCheck'], { stdio: 'inherit' });
if (status !== 0) process.exit(1);
await copyAssets(dist);
await chmod(join(dist, 'cli/main.js'), 0o755);
