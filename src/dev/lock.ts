import { randomBytes } from 'node:crypto';
import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const ATTEMPTS = 3;

/**
 * Takes a lock among this machine's processes, and returns the function that releases it; or null if
 * another holds it. A crashed holder's lock is taken over.
 *
 * Each contender leaves a file in `folder` and then looks for the files of living rivals, so of two
 * that race, at least one sees the other. With a single file, two could both replace a stale one.
 */
export async function tryLock(folder: string): Promise<(() => Promise<void>) | null> {
  await mkdir(folder, { recursive: true });
  const claim = [process.pid, await startTimeOf(process.pid), randomBytes(4).toString('hex')].join('-');
  const release = () => rm(join(folder, claim), { force: true });

  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    await writeFile(join(folder, claim), '');
    let hasRival = false;
    for (const other of await readdir(folder)) {
      if (other === claim) continue;
      if (await isAlive(other)) hasRival = true;
      else await rm(join(folder, other), { force: true });
    }
    if (!hasRival) return release;
    await release();
    await sleep(Math.random() * 100);
  }
  return null;
}

async function isAlive(claim: string): Promise<boolean> {
  const [pid = '', startTime] = claim.split('-');
  if (!/^[1-9]\d*$/.test(pid)) return false;
  try {
    process.kill(Number(pid), 0);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EPERM') return false;
  }
  return (await startTimeOf(Number(pid))) === startTime;
}

/** Tells a process from a later one with its id, as after a restart of a container. Empty outside Linux. */
async function startTimeOf(pid: number): Promise<string> {
  const stat = await readFile(`/proc/${pid}/stat`, 'utf8').catch(() => '');
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return fields[0] === 'Z' ? 'ended' : (fields[19] ?? '');
}
