/**
 * Finite numbers as the parameter for an array. pg's own way, and `join`, put each number's text in a cache of V8's, in
 * the part of the heap that is costly to collect.
 */
export const numberList = (numbers: readonly number[]) => `{${JSON.stringify(numbers).slice(1, -1)}}`;
