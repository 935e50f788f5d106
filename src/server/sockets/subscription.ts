import { SlowConsumerError } from '../../live/channel.js';
import { isServerFault } from '../masking.js';
import type { Audience, Payload } from './audience.js';
import { TOO_SLOW, TRY_AGAIN_LATER } from './close-codes.js';
import type { Connection } from './connection.js';
import { toBytes, type Bytes } from './outbox.js';

const DONE = { done: true, value: undefined } as const;

/**
 * Moves events to a socket one at a time, and only while the socket has room. graphql-ws sees a stream that
 * yields nothing: it starts and ends the subscription, but would serialise each message for each subscriber.
 */
export class Subscription implements AsyncIterableIterator<never> {
  readonly #messageStart: Bytes;
  #end: ((outcome: typeof DONE | Promise<never>) => void) | undefined;
  #isStopped = false;

  constructor(
    id: string,
    private readonly events: AsyncIterator<unknown>,
    readonly audience: Audience,
    private readonly connection: Connection,
  ) {
    this.#messageStart = toBytes(`{"id":${JSON.stringify(id)},"type":"next","payload":`);
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  /** Starts the flow, and settles when the events end. */
  next(): Promise<typeof DONE> {
    if (this.#isStopped) return Promise.resolve(DONE);
    return new Promise((resolve) => {
      this.#end = resolve;
      this.#pull();
    });
  }

  return(): Promise<typeof DONE> {
    this.stop();
    this.#end?.(DONE);
    return Promise.resolve(DONE);
  }

  /** Lets go of the events without telling the client that they have ended. */
  stop(): void {
    if (this.#isStopped) return;
    this.#isStopped = true;
    this.connection.forget(this);
    this.events.return?.().catch((error: unknown) => this.connection.host.door.masker.refusal(error));
  }

  readonly #pull = (): void => {
    if (this.#isStopped) return;
    const { outbox } = this.connection;
    if (outbox.isFull) outbox.whenRoom(this.#pull);
    else this.events.next().then(this.#execute).catch(this.#fail);
  };

  readonly #execute = (step: IteratorResult<unknown>): Promise<unknown> | void => {
    if (this.#isStopped) return;
    if (step.done) return this.return();
    const payload = this.audience.payloadFor(step.value as object, this.connection.visitor.caller);
    return payload instanceof Promise ? payload.then(this.#send) : this.#send(payload);
  };

  readonly #send = ({ json, isPersonal }: Payload): void => {
    if (this.#isStopped) return;
    if (json === undefined) return this.connection.close(TRY_AGAIN_LATER, 'An event could not be read');
    this.connection.outbox.send(`${this.#messageStart}${json}}` as Bytes);
    const { liveMessages } = this.connection.host.door.metrics;
    if (isPersonal) liveMessages.personal++;
    else liveMessages.shared++;
    this.#pull();
  };

  readonly #fail = (error: unknown): void => {
    if (this.#isStopped) return;
    if (error instanceof SlowConsumerError) return this.connection.close(TRY_AGAIN_LATER, TOO_SLOW);
    const [masked] = this.connection.host.door.masker.refusal(error).errors;
    if (!masked || isServerFault(masked))
      return this.connection.close(TRY_AGAIN_LATER, 'Events cannot be read');
    this.stop();
    this.#end?.(Promise.reject(masked));
  };
}
