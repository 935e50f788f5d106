// PostGraphile 4 on Node's own server, with its production settings and its own check of tokens.
import { createSecretKey } from 'node:crypto';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { postgraphile } from 'postgraphile';

// Given text, jsonwebtoken would first try to parse it as a public key, for each token.
const key = createSecretKey(Buffer.from(process.env.JWT_SECRET!));
const findKey = (_header: unknown, found: (error: null, secret: typeof key) => void) => found(null, key);

const handler = postgraphile(
  { connectionString: process.env.DATABASE_URL, max: 10, idleTimeoutMillis: 0 },
  'graphile',
  {
    jwtSecret: findKey as never,
    jwtVerifyOptions: { algorithms: ['HS256'], audience: undefined },
    disableQueryLog: true,
    // A plain list spares it the second query that a connection's hasNextPage takes.
    simpleCollections: 'only',
    setofFunctionsContainNulls: false,
    disableDefaultMutations: true,
    legacyRelations: 'omit',
    appendPlugins: [
      (builder) =>
        builder.hook('inflection', (inflection) => ({
          ...inflection,
          functionQueryNameList: inflection.functionQueryName,
        })),
    ],
  },
);
await handler.getGraphQLSchema();

const server = createServer(handler).listen(0, '127.0.0.1', () => {
  console.log(`listening on ${(server.address() as AddressInfo).port}`);
});
