import { createClient, type Client } from 'graphql-ws';
import { FreshetError, toFreshetError } from './errors.js';

const PING_INTERVAL_MS = 15_000;
const ANSWER_TIMEOUT_MS = 10_000;

/**
 * One connection, which never comes back once it has closed. graphql-ws could reconnect by itself, but it
 * would subscribe again with the first cursor instead of the latest.
 */
export class Socket {
  readonly connected: Promise<void>;
  readonly #client: Client;
  readonly #onClose = new Set<(error: FreshetError) => void>();
  #closedBy: FreshetError | undefined;
  #deadline: ReturnType<typeof setTimeout> | undefined;

  constructor(url: string, token: string, webSocketImpl: unknown) {
    const close = (problem: unknown) => this.close(problem);
    this.#client = createClient({
      url,
      webSocketImpl,
      connectionParams: { authorization: `Bearer ${token}` },
      lazy: false,
      retryAttempts: 0,
      keepAlive: PING_INTERVAL_MS,
      onNonLazyError: close,
      on: {
        closed: close,
        error: close,
        // A network that has gone away closes nothing, and a browser can take minutes to notice.
        ping: (isReceived) => isReceived || this.#expectAnswer(),
        pong: (isReceived) => isReceived && clearTimeout(this.#deadline),
      },
    });
    this.#expectAnswer();
    this.connected = new Promise((resolve, reject) => {
      this.#onClose.add(reject);
      this.#client.on('connected', () => {
        clearTimeout(this.#deadline);
        resolve();
      });
    });
  }

  get isClosed(): boolean {
    return this.#closedBy !== undefined;
  }

  /** Runs an operation until `isLast` accepts a result, and gives that one. Any other end rejects. */
  run<Data>(
    query: string,
    variables: Record<string, unknown>,
    isLast: (data: Data) => boolean = () => true,
  ): Promise<Data> {
    return new Promise((resolve, reject) => {
      if (this.#closedBy) return reject(this.#closedBy);
      const end = () => this.#onClose.delete(fail) && unsubscribe();
      const fail = (problem: unknown) => {
        end();
        reject(toFreshetError(problem));
      };
      this.#onClose.add(fail);
      const unsubscribe = this.#client.subscribe<Data>(
        { query, variables },
        {
          next: ({ data, errors }) => {
            if (!this.#onClose.has(fail)) return;
            if (errors) return fail(errors);
            if (!isLast(data as Data)) return;
            end();
            resolve(data as Data);
          },
          error: fail,
          complete: () => fail(new Error('The server ended the operation.')),
        },
      );
    });
  }

  close(problem: unknown = new Error('The client closed the socket.')): void {
    if (this.#closedBy) return;
    this.#closedBy = toFreshetError(problem);
    clearTimeout(this.#deadline);
    Promise.resolve(this.#client.dispose()).catch(() => undefined);
    for (const fail of this.#onClose) fail(this.#closedBy);
  }

  #expectAnswer(): void {
    this.#deadline = setTimeout(() => {
      this.close(new Error('The server does not answer.'));
      this.#client.terminate();
    }, ANSWER_TIMEOUT_MS);
  }
}
