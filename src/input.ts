import { z } from 'zod';
import { ApiError } from './errors.js';

const MAX_URL_LENGTH = 2048;
const MAX_DATA_BYTES = 16_384;
const MAX_DATA_DEPTH = 16;

// PostgreSQL can store neither.
const UNSTORABLE = /[\0\p{Surrogate}]/u;
const UNSTORABLE_MESSAGE = 'must not contain a NUL character or half of a surrogate pair';

/** Parses input, or throws BAD_USER_INPUT with the name of the field at fault. */
export function checkInput<Output>(schema: z.ZodType<Output>, input: unknown, name?: string): Output {
  const { data, error } = schema.safeParse(input);
  if (!error) return data;
  const problems = error.issues.map(({ path, message }) =>
    `${(name ? [name, ...path] : path).join('.')} ${message}.`.trim(),
  );
  throw new ApiError('BAD_USER_INPUT', problems.slice(0, 5).join(' '));
}

/** Text of at most so many Unicode code points. */
export const text = (maxLength: number) =>
  z
    .string({ error: 'must be text' })
    .refine((value) => !UNSTORABLE.test(value), UNSTORABLE_MESSAGE)
    .refine(
      (value) =>
        value.length <= maxLength || (value.length <= 2 * maxLength && [...value].length <= maxLength),
      `must not be longer than ${maxLength} characters`,
    );

/** A name that the caller chooses: an external id, an idempotency key or a device. */
export const callerKey = text(255).refine((value) => value !== '', 'must not be empty');

/** Freshet stores and returns URLs, and never fetches one. */
export const webUrl = text(MAX_URL_LENGTH).refine(
  (value) => /^https?:\/\/[^\s\p{Cc}]+$/iu.test(value) && URL.canParse(value),
  'must be an http or https URL',
);

/** The host application's own JSON. */
export const hostData = z.unknown().superRefine((value, context) => {
  const problem = problemIn(value, 0);
  if (problem) context.addIssue(problem);
  else if (Buffer.byteLength(JSON.stringify(value) ?? '') > MAX_DATA_BYTES) {
    context.addIssue(`must not be larger than ${MAX_DATA_BYTES} bytes as JSON`);
  }
});

function problemIn(value: unknown, depth: number): string | undefined {
  if (typeof value === 'string') return UNSTORABLE.test(value) ? UNSTORABLE_MESSAGE : undefined;
  if (typeof value === 'number') {
    return Number.isFinite(value) ? undefined : 'must not hold an infinite number';
  }
  if (typeof value !== 'object' || value === null) return undefined;
  if (depth === MAX_DATA_DEPTH) return `must not nest deeper than ${MAX_DATA_DEPTH} levels`;
  for (const [key, member] of Object.entries(value)) {
    const problem = problemIn(key, depth) ?? problemIn(member, depth + 1);
    if (problem) return problem;
  }
  return undefined;
}
