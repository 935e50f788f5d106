/** `code` is the API's error code, or DISCONNECTED if there was no connection or no token to make one with. */
export class FreshetError extends Error {
  override readonly name = 'FreshetError';

  constructor(
    readonly code: string,
    message: string,
    /** How long the server asked the client to wait, if it did. */
    readonly retryAfterSeconds?: number,
  ) {
    super(message);
  }
}

const TRANSIENT_CODES = ['DISCONNECTED', 'UNAVAILABLE', 'RATE_LIMITED', 'INTERNAL_SERVER_ERROR'];

export const isTransient = ({ code }: FreshetError) => TRANSIENT_CODES.includes(code);

interface ServerError {
  message: string;
  extensions?: { code?: string; retryAfterSeconds?: number };
}

/** Takes what graphql-ws reports: a list of GraphQL errors, a close event, an error event or an Error. */
export function toFreshetError(problem: unknown): FreshetError {
  if (problem instanceof FreshetError) return problem;
  if (Array.isArray(problem)) {
    const { message, extensions } = problem[0] as ServerError;
    return new FreshetError(
      extensions?.code ?? 'INTERNAL_SERVER_ERROR',
      message,
      extensions?.retryAfterSeconds,
    );
  }
  const { code, reason, message } = Object(problem) as { code?: number; reason?: string; message?: string };
  const closing = reason === undefined ? undefined : `The socket closed with ${code} ${reason}`.trim();
  return new FreshetError('DISCONNECTED', closing ?? (message || 'The socket could not connect.'));
}
