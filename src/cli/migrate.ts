import { Command } from 'commander';
import { configFromEnv } from '../config.js';
import { withCleanup } from '../dev/cleanup.js';
import { migrate } from '../postgres/migrate.js';
import { openDatabase } from './database.js';

export function migrateCommand(): Command {
  return new Command('migrate')
    .summary('apply the migrations that the database lacks')
    .description(
      "Applies the migrations that DATABASE_URL lacks, or without it those that dev's embedded database lacks. " +
        'It is safe to repeat, and every other command does the same when it starts.',
    )
    .action(() =>
      withCleanup(async (defer) => {
        const { databaseUrl } = configFromEnv(process.env, await openDatabase(defer));
        for (const name of await migrate(databaseUrl)) console.log(`Applied ${name}`);
        console.log('The database is up to date.');
      }),
    );
}
