import { Pending } from '../../runtime/pending.js';
import { FieldError, type Execution } from './execution.js';

/** Appends a value's JSON to the output. It throws a FieldError if the value may not be null and has failed. */
export type Writer = (value: unknown, output: Output) => void;

/**
 * JSON that is written from left to right. A value that has yet to arrive leaves a gap, and writing goes on.
 * A gap, and a value that an error could turn into null, each get an output of their own.
 */
export class Output {
  /** What follows the last gap. */
  text = '';
  #earlier: (string | Output)[] | undefined;
  #isNull = false;
  /** The nearest output, perhaps this one, that becomes null if a required value in it fails. */
  readonly #nullable: Output;

  constructor(
    readonly execution: Execution,
    /** The index in each enclosing list, outermost first, for the path of an error. */
    readonly indices: number[] = [],
    private readonly parent?: Output,
    isNullable = false,
  ) {
    this.#nullable = parent && !isNullable ? parent.#nullable : this;
  }

  get hasGaps(): boolean {
    return this.#earlier !== undefined;
  }

  /** Whether an error has replaced it, or something around it, with null. */
  get isDiscarded(): boolean {
    const nullable = this.#nullable;
    return nullable.#isNull || (nullable.parent?.isDiscarded ?? false);
  }

  /** Writes a value now if it can, and otherwise leaves a gap for it. */
  put(value: unknown, write: Writer): void {
    const { execution } = this;
    if (value instanceof Pending) execution.afterPending(value, this.#gap(write));
    else if (isThenable(value)) execution.after(value, this.#gap(write));
    else if (execution.meter.isSliceOver) execution.defer(this.#gap(write).bind(null, value));
    else write(value, this);
  }

  /** Writes a value, or null if it fails. */
  putNullable(value: unknown, write: Writer): void {
    const part = new Output(this.execution, this.indices, this, true);
    part.fill(value, write);
    this.append(part);
  }

  /** An output for a piece of this one, to be given to `append`. */
  part(): Output {
    return new Output(this.execution, this.indices, this);
  }

  append(part: Output): void {
    if (part.hasGaps) this.#link(part);
    else this.text += part.toString();
  }

  /** Calls the writer, and takes its failure to the nearest place that may be null. */
  fill(value: unknown, write: Writer): void {
    try {
      write(value, this);
    } catch (error) {
      if (!(error instanceof FieldError)) throw error;
      this.#nullable.#isNull = true;
      this.execution.report(error);
    }
  }

  toString(): string {
    if (this.#isNull) return 'null';
    if (!this.#earlier) return this.text;
    let whole = '';
    for (const part of this.#earlier) whole += part.toString();
    return whole + this.text;
  }

  #gap(write: Writer): (value: unknown) => void {
    const gap = new Output(this.execution, this.indices.slice(), this);
    this.#link(gap);
    return (value) => gap.isDiscarded || gap.fill(value, write);
  }

  #link(part: Output): void {
    (this.#earlier ??= []).push(this.text, part);
    this.text = '';
  }
}

function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof value === 'object' && typeof (value as PromiseLike<unknown> | null)?.then === 'function';
}
