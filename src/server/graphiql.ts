import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { installedPathOf, VENDOR_FILES } from './graphiql-assets.js';

const SESSION = Symbol('graphiqlSessionPath');
const OWN_FILES = ['start.js', 'page.css'];

const PAGE_HEADERS = {
  'content-type': 'text/html; charset=utf-8',
  'cache-control': 'no-store',
  'x-content-type-options': 'nosniff',
  // GraphiQL sets styles inline, and its style sheet embeds its fonts.
  'content-security-policy':
    "default-src 'self'; style-src 'self' 'unsafe-inline'; font-src data:; img-src 'self' data:; " +
    "base-uri 'none'; frame-ancestors 'none'",
};

/** Serves GraphiQL to a browser that opens /graphql. Every file comes from this server. */
export function registerGraphiql(http: FastifyInstance): void {
  for (const name of [...OWN_FILES, ...Object.keys(VENDOR_FILES)]) {
    let content: Buffer | undefined;
    http.get(`/graphiql/${name}`, async (_request, reply) => {
      content ??= await readFile(pathOf(name));
      return reply
        .type(extname(name) === '.css' ? 'text/css; charset=utf-8' : 'text/javascript; charset=utf-8')
        .headers({ 'cache-control': 'max-age=3600', 'x-content-type-options': 'nosniff' })
        .send(content);
    });
  }

  let page: string | undefined;
  http.addHook('onRequest', (request, reply, done) => {
    if (!wantsPage(request)) return done();
    const sessionPath = http.hasDecorator(SESSION) ? http.getDecorator<string>(SESSION) : '';
    const send = async () => {
      page ??= await readFile(pathOf('index.html'), 'utf8');
      await reply.headers(PAGE_HEADERS).send(page.replace('SESSION_PATH', sessionPath));
    };
    send().catch(done);
  });
}

/**
 * Makes GraphiQL open with the session that `path` answers: JSON with an `id`, `headers` and `tabs`.
 * The page fetches it, so the page itself never holds a token.
 */
export function setGraphiqlSession(http: FastifyInstance, path: string): void {
  http.decorate(SESSION, path);
}

/** A GET that carries an operation is for the API, whatever it accepts. */
function wantsPage({ method, url, headers }: FastifyRequest): boolean {
  if (method !== 'GET' || headers.upgrade || !headers.accept?.includes('text/html')) return false;
  const [path, search] = url.split('?');
  const parameters = new URLSearchParams(search);
  return path === '/graphql' && !parameters.has('query') && !parameters.has('extensions');
}

/** The build puts the bundles beside the page. In the sources, they are still in node_modules. */
function pathOf(name: string): string {
  const shipped = fileURLToPath(new URL(`graphiql/${name}`, import.meta.url));
  const bundle = VENDOR_FILES[name];
  return bundle && !existsSync(shipped) ? installedPathOf(bundle) : shipped;
}
