// `npm start`: `freshet dev` on the sources as they are now, with a Redis unpacked first if none is installed.
import { delimiter, dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { stopWithParent } from '../src/cli/signals.js';
import { quickBuild } from './quick-build.js';
import { locateRedis } from './servers.js';

stopWithParent();

if (!process.env.REDIS_URL) {
  try {
    process.env.PATH = [process.env.PATH, dirname(await locateRedis())].join(delimiter);
  } catch (error) {
    console.error((error as Error).message);
  }
}

process.argv.splice(2, 0, 'dev');
await import(pathToFileURL(await quickBuild()).href);
