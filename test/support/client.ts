import type { TypedDocumentNode } from '@graphql-typed-document-node/core';
import { print, type GraphQLFormattedError } from 'graphql';
import { createClient } from 'graphql-ws';
import WebSocket from 'ws';

type Operation<Data, Variables> = TypedDocumentNode<Data, Variables> | string;

const printed = new WeakMap<object, string>();

function textOf(operation) {
  if (typeof operation === 'string') return operation;
  if (!printed.has(operation)) printed.set(operation, print(operation));
  return printed.get(operation);
}

/** A frontend: one token, over real HTTP and real sockets. */
export class Client {
  constructor(
    readonly url: string,
    readonly token?: string,
    private readonly sockets = new Set<() => unknown>(),
  ) {}

  async send<Data, Variables>(operation: Operation<Data, Variables>, variables?: Variables) {
    const response = await fetch(`${this.url}/graphql`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...this.#authorization },
      body: JSON.stringify({ query: textOf(operation), variables }),
    });
    return (await response.json()) as { data?: Data; errors?: GraphQLFormattedError[] };
  }

  /** The data. It throws on any error. */
  async run<Data, Variables>(operation: Operation<Data, Variables>, variables?: Variables): Promise<Data> {
    const { data, errors } = await this.send(operation, variables);
    if (errors) throw new Error(JSON.stringify(errors));
    return data!;
  }

  /** The first error, as `CODE: message`. It throws if there is none. */
  async refusal<Data, Variables>(
    operation: Operation<Data, Variables>,
    variables?: Variables,
  ): Promise<string> {
    const { data, errors } = await this.send(operation, variables);
    if (!errors) throw new Error(`Expected an error, but got ${JSON.stringify(data)}`);
    return `${errors[0].extensions?.code}: ${errors[0].message}`;
  }

  /** On a socket of its own, which does not reconnect. `results` and `errors` fill as they arrive. */
  subscribe<Data, Variables>(operation: Operation<Data, Variables>, variables?: Variables) {
    const socket = createClient({
      url: `${this.url.replace('http', 'ws')}/graphql`,
      webSocketImpl: WebSocket,
      connectionParams: this.#authorization,
      retryAttempts: 0,
    });
    const results: Data[] = [];
    const errors: unknown[] = [];
    socket.subscribe(
      { query: textOf(operation), variables: variables as Record<string, unknown> },
      {
        next: (result) => (result.errors ? errors.push(...result.errors) : results.push(result.data as Data)),
        error: (error) => errors.push(...[error].flat()),
        complete: () => undefined,
      },
    );
    const close = () => Promise.resolve(socket.dispose()).catch(() => undefined);
    this.sockets.add(close);
    return { results, errors, close };
  }

  get #authorization() {
    return this.token ? { authorization: `Bearer ${this.token}` } : {};
  }
}
