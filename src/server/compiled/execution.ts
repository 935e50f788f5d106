import type { ASTNode } from 'graphql';
import type { Meter } from '../../runtime/meter.js';
import type { Pending } from '../../runtime/pending.js';
import type { Variables } from '../variables.js';

/** What a resolver threw, or what was wrong with its value, and where in the answer. */
export class FieldError extends Error {
  constructor(
    readonly originalError: unknown,
    readonly nodes?: readonly ASTNode[],
    readonly path?: readonly (string | number)[],
  ) {
    super(originalError instanceof Error ? originalError.message : undefined);
  }
}

/** One execution of an operation: its inputs, its errors, and the steps that it has yet to take. */
export class Execution {
  readonly errors: FieldError[] = [];
  /** Steps that wait for a value, or for the next slice. */
  #pending = 0;
  /** Last in, first out, so that few objects are half written at a time. */
  readonly #deferred: (() => void)[] = [];
  /** The steps that wait for the latest arrival. */
  #gathering: { arrival: Promise<unknown>; steps: ((error?: Error) => void)[] } | undefined;
  #isResuming = false;
  #end: (() => void) | undefined;
  #abort: ((reason: unknown) => void) | undefined;

  constructor(
    readonly context: unknown,
    readonly variables: Variables,
    readonly meter: Meter,
  ) {}

  /** Takes a step and all that follow from it. Rejects if one throws, which only the meter makes it do. */
  run(step: () => void): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#end = resolve;
      this.#abort = reject;
      this.#pending++;
      this.#take(step);
    });
  }

  /** Takes the step once the promise has settled. It is given a rejection as an Error. */
  after(promise: PromiseLike<unknown>, step: (value: unknown) => void): void {
    this.#pending++;
    promise.then(
      (value) => this.#take(() => step(value)),
      (error) => this.#take(() => step(toError(error))),
    );
    this.meter.add('lookups');
  }

  /** `after`, with one wait for a series of values that arrive together. Their steps must be short. */
  afterPending(pending: Pending<unknown>, step: (value: unknown) => void): void {
    const { arrival } = pending;
    const resume = (error?: Error) => step(error ?? pending.value);
    if (this.#gathering?.arrival === arrival) {
      this.#gathering.steps.push(resume);
      return this.meter.add('lookups');
    }
    const steps = [resume];
    this.#gathering = { arrival, steps };
    this.after(arrival, (outcome) => {
      if (this.#gathering?.steps === steps) this.#gathering = undefined;
      for (const waiting of steps) waiting(outcome instanceof Error ? outcome : undefined);
    });
  }

  /** Takes the step in a later slice. */
  defer(step: () => void): void {
    this.#pending++;
    this.#take(step);
  }

  report(error: FieldError): void {
    this.errors.push(error);
    this.meter.add('errors');
    // A message may repeat an argument, and a path repeats aliases.
    this.meter.add('bytes', Buffer.byteLength(error.message) + String(error.path).length);
  }

  #take(step: () => void): void {
    if (!this.#abort) return;
    if (this.meter.isSliceOver) {
      this.#deferred.push(step);
      if (!this.#isResuming) this.#resume().catch((reason) => this.#fail(reason));
      return;
    }
    try {
      this.meter.check();
      step();
      if (--this.#pending === 0) this.#end?.();
    } catch (reason) {
      this.#fail(reason);
    }
  }

  async #resume(): Promise<void> {
    this.#isResuming = true;
    for (let step; (step = this.#deferred.pop()); this.#take(step)) {
      while (this.meter.isSliceOver) await this.meter.nextSlice();
    }
    this.#isResuming = false;
  }

  #fail(reason: unknown): void {
    this.#abort?.(reason);
    this.#abort = undefined;
    this.#deferred.length = 0;
  }
}

/** As in graphql-js, a value that is an Error stands for a failure. */
export function toError(thrown: unknown): Error {
  return thrown instanceof Error ? thrown : new Error(String(thrown));
}
