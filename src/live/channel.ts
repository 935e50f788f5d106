/** The consumer fell too far behind. It has missed nothing if it resumes from its last cursor. */
export class SlowConsumerError extends Error {
  override readonly name = 'SlowConsumerError';

  constructor() {
    super('The subscriber is too far behind.');
  }
}

const MAX_QUEUED = 5000;
export const DONE = { done: true, value: undefined } as const;

export interface Taker<Message> {
  onMessage(message: Message): void;
  /** With the error, if the channel failed. */
  onEnd(error?: unknown): void;
}

/**
 * A bounded queue from a producer that cannot wait to one subscriber. It is written by hand because a
 * generator that is parked on an `await` does not notice `return()`, and would never be cleaned up.
 */
export class Channel<Message> implements AsyncIterableIterator<Message> {
  #queue: Message[] = [];
  #limit = MAX_QUEUED;
  #waiting: Taker<Message> | undefined;
  #failure: Error | undefined;
  #isClosed = false;

  /** `onClose` is called once, whichever side ends it. */
  constructor(private readonly onClose: () => void) {}

  push(message: Message): void {
    if (this.#isClosed) return;
    if (this.#waiting) this.#takeWaiting()?.onMessage(message);
    else if (this.#queue.push(message) > this.#limit) this.fail(new SlowConsumerError());
  }

  /** Puts a replay before what is queued. Call it before anything is taken. It does not count as lag. */
  prepend(messages: Message[]): void {
    if (this.#isClosed) return;
    this.#queue = messages.concat(this.#queue);
    this.#limit += messages.length;
  }

  /** Drops what is queued, and gives the consumer the error instead. */
  fail(error: Error): void {
    this.#close(error);
  }

  /** `next()` without its promises, which add up over thousands of subscribers. It calls back once, perhaps at once. */
  take(taker: Taker<Message>): void {
    if (this.#isClosed) return taker.onEnd(this.#failure);
    if (this.#queue.length > 0) return taker.onMessage(this.#queue.shift() as Message);
    this.#limit = MAX_QUEUED;
    this.#waiting = taker;
  }

  next(): Promise<IteratorResult<Message>> {
    return new Promise((resolve, reject) =>
      this.take({
        onMessage: (value) => resolve({ done: false, value }),
        onEnd: () => (this.#failure ? reject(this.#failure) : resolve(DONE)),
      }),
    );
  }

  return(): Promise<IteratorResult<Message>> {
    this.#close();
    return Promise.resolve(DONE);
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  #close(failure?: Error): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#failure = failure;
    this.#queue = [];
    this.onClose();
    this.#takeWaiting()?.onEnd(failure);
  }

  #takeWaiting() {
    const waiting = this.#waiting;
    this.#waiting = undefined;
    return waiting;
  }
}
