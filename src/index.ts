import { startApp } from './app.js';
import { resolveConfig, type FreshetConfig } from './config.js';

export type { FreshetConfig };

export interface Freshet {
  /** Where it listens, such as http://127.0.0.1:4000. The API is at /graphql. */
  url: string;
  /** Finishes the requests in flight, closes the sockets, and stops the background work. */
  close(): Promise<void>;
}

/** Runs Freshet in this process, as `freshet serve` would. It reads no environment variable. */
export async function createFreshet(config: FreshetConfig): Promise<Freshet> {
  const app = await startApp(resolveConfig(config));
  return { url: app.url, close: () => app.close() };
}
