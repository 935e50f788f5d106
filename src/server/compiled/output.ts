import type { Variables } from '../variables.js';

/** Appends a value's JSON to the output, and throws if graphql-js would report an error for it. */
export type Writer = (value: unknown, output: Output) => void;

/** One execution. */
interface Run {
  context: unknown;
  variables: Variables;
  openGaps: number;
  hasFailed: boolean;
  onFilled: () => void;
  onFault: (error: unknown) => void;
}

/** JSON that is written from left to right. A value that has yet to arrive leaves a gap, and writing goes on. */
export class Output {
  /** What follows the last gap. */
  text = '';
  #earlier: (string | Output)[] | undefined;

  /** Rejects at the first fault, and then calls no more resolvers. */
  static of(write: Writer, root: unknown, context: unknown, variables: Variables): Promise<string> {
    return new Promise((resolve, reject) => {
      const output: Output = new Output({
        context,
        variables,
        openGaps: 1,
        hasFailed: false,
        onFilled: () => resolve(output.toString()),
        onFault(error) {
          output.run.hasFailed = true;
          reject(error instanceof Error ? error : new Error(String(error)));
        },
      });
      output.#fill(root, write);
    });
  }

  private constructor(readonly run: Run) {}

  get hasGaps(): boolean {
    return this.#earlier !== undefined;
  }

  /** Writes a value, or a promise's when it comes. */
  put(value: unknown, write: Writer): void {
    if (!isThenable(value)) return write(value, this);
    const { run } = this;
    const gap = this.part();
    run.openGaps++;
    value.then((arrived) => gap.#fill(arrived, write), run.onFault);
  }

  /** An output of its own, whose text takes this place. */
  part(): Output {
    const part = new Output(this.run);
    (this.#earlier ??= []).push(this.text, part);
    this.text = '';
    return part;
  }

  toString(): string {
    let whole = '';
    for (const part of this.#earlier ?? []) whole += part.toString();
    return whole + this.text;
  }

  #fill(value: unknown, write: Writer): void {
    const { run } = this;
    if (run.hasFailed) return;
    try {
      write(value, this);
      if (--run.openGaps === 0) run.onFilled();
    } catch (error) {
      run.onFault(error);
    }
  }
}

function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof value === 'object' && typeof (value as PromiseLike<unknown> | null)?.then === 'function';
}
