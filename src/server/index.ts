import { ApolloServer } from '@apollo/server';
import { unwrapResolverError } from '@apollo/server/errors';
import { fastifyApolloHandler } from '@as-integrations/fastify';
import Fastify, { type FastifyInstance } from 'fastify';
import { useServer } from 'graphql-ws/use/ws';
import type { Logger } from 'pino';
import type { Registry } from 'prom-client';
import { WebSocketServer } from 'ws';
import { execute, createSourceEventStream, GraphQLError, type ExecutionArgs } from 'graphql';
import type { Api, Caller } from '../api/index.js';
import type { Config } from '../config.js';
import type { RedisCache } from '../redis/cache.js';
import { TokenVerifier } from './tokens.js';

export async function startServer(parts: {
  config: Config;
  api: Api;
  redis: RedisCache;
  registry: Registry;
  logger: Logger;
  isReady: () => Promise<boolean>;
  extend?: (http: FastifyInstance) => void | Promise<void>;
}): Promise<{ url: string; close(): Promise<void> }> {
  const { config, api, registry, logger } = parts;
  const http = Fastify({ forceCloseConnections: true });
  await parts.extend?.(http);
  http.get('/healthz', () => 'ok\n');
  http.get('/readyz', async (_, reply) => reply.code((await parts.isReady()) ? 200 : 503).send());
  http.get('/metrics', () => registry.metrics());
  if (config.role !== 'worker') {
    const tokens = new TokenVerifier(config, logger);
    const identify = async (value: unknown) => (await tokens.identify(value))?.caller ?? null;
    const apollo = new ApolloServer({
      schema: api.schema,
      introspection: config.introspection,
      includeStacktraceInErrorResponses: false,
      stopOnTerminationSignals: false,
      formatError(formatted, error) {
        const err = unwrapResolverError(error);
        if (!(err instanceof GraphQLError)) logger.error({ err }, 'operation failed');
        return formatted;
      },
    });
    await apollo.start();
    http.route({
      method: ['GET', 'POST'],
      url: '/graphql',
      handler: fastifyApolloHandler(apollo, {
        context: async (request) => api.openContext(await identify(request.headers.authorization)),
      }),
    });
    const callers = new WeakMap<object, Caller | null>();
    const sockets = new WebSocketServer({ server: http.server, path: '/graphql' });
    useServer(
      {
        schema: api.schema,
        async context({ connectionParams }) {
          const caller = await identify(connectionParams?.authorization);
          const context = await api.openContext(caller);
          callers.set(context, caller);
          return context;
        },
        async subscribe(args: ExecutionArgs) {
          const stream = await createSourceEventStream(args);
          if (!(Symbol.asyncIterator in stream)) return stream;
          const events = stream[Symbol.asyncIterator]();
          const caller = callers.get(args.contextValue as object) ?? null;
          const results = {
            async next() {
              const event = await events.next();
              if (event.done) return event;
              const contextValue = api.eventContext(caller);
              return { value: await execute({ ...args, rootValue: event.value, contextValue }) };
            },
            return: async () => (await events.return?.()) ?? { done: true, value: undefined },
            [Symbol.asyncIterator]: () => results,
          };
          return results;
        },
      },
      sockets,
    );
    http.addHook('preClose', (done) => {
      sockets.clients.forEach((socket) => socket.close(1012));
      done();
    });
  }
  const url = await http.listen({ host: config.host, port: config.port });
  return { url, close: () => http.close() };
}
