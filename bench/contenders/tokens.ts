import { jwtVerify } from 'jose';

// Imported once: given bytes, jose would import the key again for each token.
const key = await crypto.subtle.importKey(
  'raw',
  Buffer.from(process.env.JWT_SECRET!),
  { name: 'HMAC', hash: 'SHA-256' },
  false,
  ['verify'],
);

export async function verify(authorization: unknown): Promise<{ userId: number; expiresAtMs: number }> {
  const { payload } = await jwtVerify(String(authorization).slice('Bearer '.length), key, {
    algorithms: ['HS256'],
  });
  return { userId: Number(payload.sub), expiresAtMs: 1000 * payload.exp! };
}
