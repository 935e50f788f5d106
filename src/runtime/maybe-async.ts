/** A value that is usually at hand. Most reads hit a cache, and a promise for each would cost more than the hit. */
export type MaybeAsync<Value> = Value | Promise<Value>;

export function andThen<Value, Result>(
  value: MaybeAsync<Value>,
  next: (value: Value) => MaybeAsync<Result>,
): MaybeAsync<Result> {
  return value instanceof Promise ? value.then(next) : next(value);
}

export function allOf<Value>(values: MaybeAsync<Value>[]): MaybeAsync<Value[]> {
  return values.some((value) => value instanceof Promise) ? Promise.all(values) : (values as Value[]);
}
