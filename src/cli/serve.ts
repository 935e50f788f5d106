import { setFlagsFromString } from 'node:v8';
import { Command, Option } from 'commander';
import { configFromEnv, type Config } from '../config.js';
import { UsageError } from '../errors.js';
import { createLogger } from '../runtime/logger.js';
import { stopRequested } from './signals.js';

/** Most of a node's heap is caches that keep turning over. Embedded, the process is the host's, and Freshet sets nothing. */
const V8_FLAGS = [
  // How far the heap may grow past what is in use before V8 collects. Left alone, it goes to four times that.
  '--heap-growing-percent=35',
  // While the caches fill, V8 would learn that rows live long. It would then make every later row in the old generation,
  // where each that is dropped keeps all that it refers to until a full collection.
  '--no-allocation-site-pretenuring',
];

export function serveCommand(): Command {
  return new Command('serve')
    .summary('run in production')
    .description(
      'Applies migrations, then runs the API and the background work. Needs DATABASE_URL, and ' +
        'FRESHET_JWT_SECRET or FRESHET_JWKS_URL. Without REDIS_URL, delivery is by pull.',
    )
    .addOption(
      new Option(
        '--role <role>',
        'run only the API, or only the background work (default: FRESHET_ROLE, or all)',
      ).choices(['all', 'api', 'worker']),
    )
    .action(async (options: Partial<Pick<Config, 'role'>>) => {
      const config = configFromEnv(process.env, options);
      // A worker checks no tokens.
      if (config.role !== 'worker' && !config.jwtSecret && !config.jwksUrl) {
        throw new UsageError(
          'Set FRESHET_JWT_SECRET (32 characters or more) or FRESHET_JWKS_URL: Freshet needs a key to check tokens.',
        );
      }

      for (const flag of V8_FLAGS) setFlagsFromString(flag);
      const stopping = stopRequested();
      const { startApp } = await import('../app.js');
      const app = await startApp(config);
      // Whatever the log level: with PORT=0, nothing else tells the address.
      const { role, delivery } = config;
      createLogger('info').info({ url: app.url, role, delivery }, `Freshet is ready at ${app.url}`);
      await stopping;
      await app.close();
    });
}
