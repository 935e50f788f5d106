/** The consumer fell too far behind. It has missed nothing if it resumes from its last cursor. */
export class SlowConsumerError extends Error {
  override readonly name = 'SlowConsumerError';

  constructor() {
    super('The subscriber is too far behind.');
  }
}

const MAX_QUEUED = 5000;
const DONE = { done: true, value: undefined } as const;

/**
 * A bounded queue from a producer that cannot wait to one subscriber. It is written by hand because a
 * generator that is parked on an `await` does not notice `return()`, and would never be cleaned up.
 */
export class Channel<Message> implements AsyncIterableIterator<Message> {
  #queue: Message[] = [];
  #limit = MAX_QUEUED;
  #waiting: { resolve(result: IteratorResult<Message>): void; reject(error: Error): void } | undefined;
  #failure: Error | undefined;
  #isClosed = false;

  /** `onClose` is called once, whichever side ends it. */
  constructor(private readonly onClose: () => void) {}

  push(message: Message): void {
    if (this.#isClosed) return;
    if (this.#waiting) this.#takeWaiting()?.resolve({ done: false, value: message });
    else if (this.#queue.push(message) > this.#limit) this.fail(new SlowConsumerError());
  }

  /** Puts a replay before what is queued. Call it before the first `next()`. It does not count as lag. */
  prepend(messages: Message[]): void {
    if (this.#isClosed) return;
    this.#queue = messages.concat(this.#queue);
    this.#limit += messages.length;
  }

  /** Drops what is queued, and makes the consumer's `next()` reject. */
  fail(error: Error): void {
    if (this.#isClosed) return;
    this.#failure = error;
    this.#close();
    this.#takeWaiting()?.reject(error);
  }

  next(): Promise<IteratorResult<Message>> {
    if (this.#failure) return Promise.reject(this.#failure);
    if (this.#isClosed) return Promise.resolve(DONE);
    if (this.#queue.length > 0)
      return Promise.resolve({ done: false, value: this.#queue.shift() as Message });
    this.#limit = MAX_QUEUED;
    return new Promise((resolve, reject) => (this.#waiting = { resolve, reject }));
  }

  return(): Promise<IteratorResult<Message>> {
    if (!this.#isClosed) this.#close();
    this.#takeWaiting()?.resolve(DONE);
    return Promise.resolve(DONE);
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  #close(): void {
    this.#isClosed = true;
    this.#queue = [];
    this.onClose();
  }

  #takeWaiting() {
    const waiting = this.#waiting;
    this.#waiting = undefined;
    return waiting;
  }
}
