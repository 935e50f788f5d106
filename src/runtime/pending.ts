/**
 * One of many values that arrive together. It can be awaited, but compiled execution waits only once for all that
 * share their `arrival`, where a promise for each would cost more than the rest of a page.
 */
export class Pending<Value> implements PromiseLike<Value> {
  constructor(
    readonly arrival: Promise<unknown>,
    /** Final once `arrival` has resolved. */
    public value: Value,
  ) {}

  then<Result = Value, Failure = never>(
    onValue?: ((value: Value) => Result | PromiseLike<Result>) | null,
    onError?: ((reason: unknown) => Failure | PromiseLike<Failure>) | null,
  ): Promise<Result | Failure> {
    return this.arrival.then(() => this.value).then(onValue, onError);
  }
}

export async function valuesOf<Value>(all: readonly Pending<Value>[]): Promise<Value[]> {
  await Promise.all(all.map(({ arrival }) => arrival));
  return all.map(({ value }) => value);
}
