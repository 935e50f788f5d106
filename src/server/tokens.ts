import { createSecretKey } from 'node:crypto';
import { createRemoteJWKSet, errors, jwtVerify, SignJWT, type JWTPayload, type JWTVerifyGetKey } from 'jose';
import { LRUCache } from 'lru-cache';
import type { Logger } from 'pino';
import type { Caller } from '../api/index.js';
import { VARIABLES, type Config } from '../config.js';
import { ApiError, UsageError } from '../errors.js';
import { callerKey } from '../input.js';

const ADMIN_SCOPE = 'freshet:admin';
const DEFAULT_LIFETIME_SECONDS = 86_400;

const SECRET_ALGORITHM = 'HS256';
const KEY_SET_ALGORITHMS = 'RS256 RS384 RS512 PS256 PS384 PS512 ES256 ES384 ES512 EdDSA Ed25519'.split(' ');

const MAX_TOKEN_LENGTH = 8192;
const MAX_CACHED_TOKENS = 100_000;
const MAX_CACHED_BYTES = 32 * 2 ** 20;
// Also how long a verdict is remembered, so that a key which the provider withdraws stops working.
const KEY_SET_MAX_AGE_MS = 600_000;
const KEY_SET_COOLDOWN_MS = 5000;

/** What a valid token proves, and until when. */
export interface Identity {
  caller: Caller;
  expiresAtMs: number;
}

/** Signs a token that a server with the same secret accepts. It lasts a day unless told otherwise. */
export function signToken(
  secret: string,
  claims: {
    subject: string;
    isAdmin?: boolean;
    expiresInSeconds?: number;
    issuer?: string;
    audience?: string;
  },
): Promise<string> {
  const { subject, isAdmin, expiresInSeconds = DEFAULT_LIFETIME_SECONDS, issuer, audience } = claims;
  const iat = Math.floor(Date.now() / 1000);
  const scope = isAdmin ? ADMIN_SCOPE : undefined;
  return new SignJWT({ sub: subject, scope, iss: issuer, aud: audience, iat, exp: iat + expiresInSeconds })
    .setProtectedHeader({ alg: SECRET_ALGORITHM, typ: 'JWT' })
    .sign(Buffer.from(secret));
}

/** Checks tokens against the secret, the key set or both, and remembers those that passed. */
export class TokenVerifier {
  readonly #verified = new LRUCache<string, Identity & { trustedUntilMs: number }>({
    max: MAX_CACHED_TOKENS,
    maxSize: MAX_CACHED_BYTES,
    sizeCalculation: (_, authorization) => authorization.length,
  });
  readonly #verify: (token: string) => Promise<{ payload: JWTPayload }>;

  constructor(config: Pick<Config, 'jwtSecret' | 'jwksUrl' | 'jwtIssuer' | 'jwtAudience'>, logger: Logger) {
    const secret = config.jwtSecret ? createSecretKey(Buffer.from(config.jwtSecret)) : undefined;
    const keySet = config.jwksUrl ? remoteKeySet(config.jwksUrl, logger) : undefined;
    const options = {
      algorithms: [...(secret ? [SECRET_ALGORITHM] : []), ...(keySet ? KEY_SET_ALGORITHMS : [])],
      issuer: config.jwtIssuer,
      audience: config.jwtAudience,
      requiredClaims: ['sub', 'exp'],
    };
    if (options.algorithms.length === 0) {
      throw new UsageError(
        `Freshet needs a key to check tokens with. Set ${VARIABLES.jwtSecret[0]} to a secret of 32 characters ` +
          `or more, or ${VARIABLES.jwksUrl[0]} to your identity provider's key set.`,
      );
    }
    // The algorithm picks the key, so a public key is never taken for a secret.
    const findKey: JWTVerifyGetKey = (header, token) => {
      const key = header.alg === SECRET_ALGORITHM ? secret : keySet?.(header, token);
      if (!key) throw new errors.JOSEAlgNotAllowed();
      return key;
    };
    this.#verify = (token) => jwtVerify(token, findKey, options);
  }

  /** Null without a token. Rejects with UNAUTHENTICATED, or with UNAVAILABLE if the key set is out of reach. */
  async identify(authorization: unknown): Promise<Identity | null> {
    // Clients commonly send an empty value while signed out.
    if (authorization === undefined || authorization === null || authorization === '') return null;
    if (typeof authorization !== 'string') throw notBearer();
    const known = this.#verified.get(authorization);
    if (known && Date.now() < known.trustedUntilMs) return known;

    const token = /^Bearer +(\S+)$/i.exec(authorization)?.[1];
    if (!token) throw notBearer();
    if (token.length > MAX_TOKEN_LENGTH) throw refusal(`is longer than ${MAX_TOKEN_LENGTH} characters`);
    const { payload } = await this.#verify(token).catch((error: unknown) => {
      throw error instanceof ApiError ? error : refusal(faultIn(error));
    });
    const identity = readClaims(payload);
    const trustedUntilMs = Math.min(identity.expiresAtMs, Date.now() + KEY_SET_MAX_AGE_MS);
    this.#verified.set(authorization, { ...identity, trustedUntilMs });
    return identity;
  }
}

function remoteKeySet(url: string, logger: Logger): JWTVerifyGetKey {
  const keySet = createRemoteJWKSet(new URL(url), {
    cacheMaxAge: KEY_SET_MAX_AGE_MS,
    cooldownDuration: KEY_SET_COOLDOWN_MS,
  });
  let isFailing = false;
  return async (header, token) => {
    try {
      const key = await keySet(header, token);
      isFailing = false;
      return key;
    } catch (err) {
      if (err instanceof errors.JWKSNoMatchingKey || err instanceof errors.JWKSMultipleMatchingKeys) {
        throw err;
      }
      if (!isFailing) logger.warn({ err }, 'the key set cannot be read');
      isFailing = true;
      throw new ApiError('UNAVAILABLE', "The identity provider's keys cannot be read now. Try again.");
    }
  };
}

function readClaims({ sub, exp = 0, scope }: JWTPayload): Identity {
  const { data: subject, error } = callerKey.safeParse(sub);
  if (error) throw refusal(`has a bad "sub" claim, which ${error.issues[0]?.message}`);
  const scopes: unknown = typeof scope === 'string' ? scope.split(' ') : scope;
  const isAdmin = Array.isArray(scopes) && scopes.includes(ADMIN_SCOPE);
  return { caller: { subject, isAdmin }, expiresAtMs: exp * 1000 };
}

function faultIn(error: unknown): string {
  if (error instanceof errors.JWTExpired) return 'has expired';
  if (error instanceof errors.JWTClaimValidationFailed) {
    if (error.reason === 'missing') return `has no "${error.claim}" claim`;
    return error.claim === 'nbf' ? 'is not valid yet' : `has the wrong "${error.claim}" claim`;
  }
  if (error instanceof errors.JOSEAlgNotAllowed) return 'is signed with an algorithm that is not accepted';
  if (error instanceof errors.JWSSignatureVerificationFailed) return 'has a wrong signature';
  if (error instanceof errors.JWKSNoMatchingKey) return 'is signed with a key that is not in the key set';
  if (error instanceof errors.JWKSMultipleMatchingKeys) return 'needs a "kid" header that names one key';
  return 'is not a well-formed JWT';
}

function refusal(fault: string): ApiError {
  return new ApiError('UNAUTHENTICATED', `The token ${fault}.`);
}

function notBearer(): ApiError {
  return new ApiError('UNAUTHENTICATED', 'Authorization must be "Bearer", a space and a token.');
}
