import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { link, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { UsageError } from '../errors.js';

const MIN_SECRET_LENGTH = 32;

/** Where `dev` keeps its database and its secret. */
export function dataDirOf(env: NodeJS.ProcessEnv): string {
  return resolve(env.FRESHET_DATA_DIR || '.freshet');
}

/** Makes the folder if it is missing: private to this user, and ignored by any repository around it. */
export async function createDataDir(dataDir: string): Promise<void> {
  const isNew = await mkdir(dataDir, { recursive: true, mode: 0o700 }).catch((error: Error) => {
    throw new UsageError(`FRESHET_DATA_DIR must be a folder that can be written: ${error.message}.`);
  });
  if (isNew) await writeFile(join(dataDir, '.gitignore'), '*\n');
}

export function hasDevSecret(dataDir: string): boolean {
  return existsSync(join(dataDir, 'secret'));
}

/** The secret that signs `dev`'s tokens, generated on first use. */
export async function devSecret(dataDir: string): Promise<string> {
  const file = join(dataDir, 'secret');
  if (!hasDevSecret(dataDir)) {
    await createDataDir(dataDir);
    await createOnce(file, `${randomBytes(32).toString('base64url')}\n`);
  }
  const secret = (await readFile(file, 'utf8')).trim();
  if (secret.length < MIN_SECRET_LENGTH) {
    throw new UsageError(`${file} is too short for a secret. Delete it, and a new one will be made.`);
  }
  return secret;
}

/** `dev` and `token` may race here. A link appears whole and never replaces a file, so both read one secret. */
async function createOnce(file: string, text: string): Promise<void> {
  const draft = `${file}.${randomBytes(4).toString('hex')}`;
  await writeFile(draft, text, { mode: 0o600 });
  try {
    // Some file systems have no links.
    await link(draft, file).catch(() => writeFile(file, text, { mode: 0o600, flag: 'wx' }));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  } finally {
    await rm(draft);
  }
}
