import { isIPv4 } from 'node:net';
import type { FastifyInstance, FastifyRequest } from 'fastify';

const PROXY_HEADERS = ['forwarded', 'x-forwarded-for', 'x-forwarded-host', 'x-real-ip'];

export function isLoopback(host: string): boolean {
  return ['localhost', '::1', '[::1]'].includes(host) || (isIPv4(host) && host.startsWith('127.'));
}

/** Adds a JSON route that a program on this machine or a page of this server can read, and no other page. */
export function getSameOrigin(http: FastifyInstance, path: string, answer: () => Promise<object>): void {
  http.get(path, async (request, reply) => {
    // The API lets any origin in by default. For a browser too old to say who asks, these close the
    // other ways to read a response: CORS, and inclusion as a script.
    void reply.removeHeader('access-control-allow-origin').headers({
      'cache-control': 'no-store',
      'cross-origin-resource-policy': 'same-origin',
      'x-content-type-options': 'nosniff',
    });
    if (isFromHere(request)) return answer();
    return reply
      .code(403)
      .send({ error: 'Demo tokens go only to pages that this server serves on localhost.' });
  });
}

function isFromHere({ headers, hostname }: FastifyRequest): boolean {
  const { host, origin, 'sec-fetch-site': site = 'none' } = headers;
  return (
    // After DNS rebinding, a foreign page counts as same-origin, but it still sends its own name.
    isLoopback(hostname.toLowerCase()) &&
    (origin === undefined || origin === `http://${host}`) &&
    (site === 'same-origin' || site === 'none') &&
    // A tunnel arrives from loopback, on behalf of anyone.
    !PROXY_HEADERS.some((name) => name in headers)
  );
}
