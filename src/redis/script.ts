import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { RedisClient } from './connect.js';

type Argument = string | number | Buffer;

/** A .lua file. Strings in its result arrive as buffers. */
export class Script<Result> {
  readonly #source: string;
  readonly #sha: string;

  constructor(file: URL) {
    this.#source = readFileSync(file, 'utf8');
    this.#sha = createHash('sha1').update(this.#source).digest('hex');
  }

  async run(client: RedisClient, keys: string[], args: Argument[]): Promise<Result> {
    const rest = [keys.length, ...keys, ...args];
    try {
      return (await client.callBuffer('evalsha', [this.#sha, ...rest])) as Result;
    } catch (error) {
      if (!(error instanceof Error && error.message.startsWith('NOSCRIPT'))) throw error;
      return (await client.callBuffer('eval', [this.#source, ...rest])) as Result;
    }
  }
}
