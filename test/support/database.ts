import { randomBytes } from 'node:crypto';
import { inject } from 'vitest';
import { cloneDatabase } from './sql.js';

/** The URL of a fresh database on the run's PostgreSQL, migrated unless told otherwise. It lasts for the run. */
export function createDatabase({ isMigrated = true } = {}): Promise<string> {
  const template = isMigrated ? inject('templateDatabase') : 'template0';
  return cloneDatabase(inject('postgresUrl'), template, `test_${randomBytes(8).toString('hex')}`);
}
