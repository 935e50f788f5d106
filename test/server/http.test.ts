import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { request } from 'node:http';
import { connect } from 'node:net';
import { json } from 'node:stream/consumers';
import { ApolloServer } from '@apollo/server';
import { startStandaloneServer } from '@apollo/server/standalone';
import { auditServer } from 'graphql-http';
import { expect, onTestFinished, test } from 'vitest';
import { codeOf, metric, post } from './clients.js';
import { outage, SECRET_FAULT } from './toy-api.js';
import { bearer, startToyServer, TRANSPORTS } from './toy-server.js';

const ME = { query: '{ me }' };

test('the GraphQL over HTTP audit finds no MUST missed, and nothing that stock Apollo Server meets', async () => {
  const server = await startToyServer();
  const stock = new ApolloServer({
    schema: server.api.schema,
    introspection: true,
    stopOnTerminationSignals: false,
  });
  const { url: stockUrl } = await startStandaloneServer(stock, { listen: { host: '127.0.0.1', port: 0 } });
  onTestFinished(() => stock.stop());
  const misses = (results) => results.filter(({ status }) => status !== 'ok').map(({ name }) => name);

  const results = await auditServer({ url: `${server.url}/graphql` });
  const stockMisses = misses(await auditServer({ url: stockUrl }));
  expect(results.filter(({ name }) => name.startsWith('MUST')).length).toBeGreaterThan(10);
  expect(misses(results).filter((name) => name.startsWith('MUST') || !stockMisses.includes(name))).toEqual(
    [],
  );
});

test('a request that is no operation gets a GraphQL error', async () => {
  const { url } = await startToyServer();
  const answers = await Promise.all([
    post(url, '{"query":'),
    post(url, ''),
    post(url, [ME, ME]),
    post(url, 'query', { 'content-type': 'application/xml' }),
    post(url, ME, { 'content-type': 'text/plain' }),
    post(url, { query: 'subscription { things { id } }' }),
  ]);
  expect(answers.map(({ status }) => status)).toEqual([400, 400, 400, 415, 400, 400]);
  expect(new Set(answers.map(({ body }) => codeOf(body)))).toEqual(new Set(['BAD_REQUEST']));
});

test('a GET needs a header that forces a preflight, cannot mutate, and is not cached', async () => {
  const { url } = await startToyServer();
  const get = (query, headers?) => fetch(`${url}/graphql?${new URLSearchParams({ query })}`, { headers });
  const preflighted = { 'apollo-require-preflight': 'true' };
  expect((await get('{ me }')).status).toBe(400);
  expect((await get('mutation { gate }', preflighted)).status).toBe(405);
  const response = await get('{ me }', preflighted);
  expect([await response.json(), response.headers.get('cache-control')]).toEqual([
    { data: { me: null } },
    'no-store',
  ]);
});

test('a persisted query is served by its hash, within the same limits', async () => {
  const server = await startToyServer();
  const hashed = (query) => ({
    extensions: {
      persistedQuery: { version: 1, sha256Hash: createHash('sha256').update(query).digest('hex') },
    },
  });
  expect(codeOf((await server.post(hashed(ME.query))).body)).toBe('PERSISTED_QUERY_NOT_FOUND');
  expect((await server.post({ ...hashed(ME.query), query: '{ gate }' })).status).toBe(400);
  await server.post({ ...hashed(ME.query), ...ME });
  expect((await server.post(hashed(ME.query), await bearer('ada'))).body).toEqual({ data: { me: 'ada' } });

  const query = `{ ${'me '.repeat(4000)} }`;
  await server.post({ ...hashed(query), query });
  expect(codeOf((await server.post(hashed(query))).body)).toBe('QUERY_TOO_COMPLEX');
});

test('only the API is open to other origins, and only to those listed', async () => {
  const extend = (http) => void http.get('/own', () => 'private');
  const [open, listed] = [
    await startToyServer({}, { extend }),
    await startToyServer({ corsOrigins: ['https://app.example'] }),
  ];
  const allowed = async ({ url }, path, origin, init = {}) =>
    (await fetch(url + path, { ...init, headers: { origin, ...init.headers } })).headers.get(
      'access-control-allow-origin',
    );
  const preflight = { method: 'OPTIONS', headers: { 'access-control-request-method': 'POST' } };
  const refused = {
    method: 'POST',
    headers: { 'content-type': 'application/json', authorization: 'Bearer x' },
    body: '{}',
  };

  for (const init of [preflight, refused]) {
    expect(await allowed(open, '/graphql', 'https://any.example', init)).toBe('*');
    expect(await allowed(listed, '/graphql', 'https://app.example', init)).toBe('https://app.example');
    expect(await allowed(listed, '/graphql', 'https://any.example', init)).toBeNull();
  }
  for (const path of ['/metrics', '/healthz', '/readyz', '/own']) {
    expect(await allowed(open, path, 'https://any.example')).toBeNull();
    expect(await allowed(open, path, 'https://any.example', preflight)).toBeNull();
  }
  expect(
    await allowed(open, '/graphql', 'https://any.example', { headers: { accept: 'text/html' } }),
  ).toBeNull();

  await expect(listed.open(undefined, { origin: 'https://any.example' })).rejects.toThrow('403');
  for (const origin of ['https://app.example', listed.url, undefined]) {
    expect((await listed.open(undefined, { origin })).messages).toEqual([{ type: 'connection_ack' }]);
  }
});

test('a client that offers HTTP/2 gets an ordinary answer', async () => {
  const { url } = await startToyServer();
  const headers = { 'content-type': 'application/json', connection: 'Upgrade', upgrade: 'h2c' };
  const [response] = await once(
    request(`${url}/graphql`, { method: 'POST', headers }).end(JSON.stringify(ME)),
    'response',
  );
  expect(await json(response)).toEqual({ data: { me: null } });
});

test.each(TRANSPORTS)(
  'a fault is logged once and masked, and an outage is UNAVAILABLE, over %s',
  async (transport) => {
    const server = await startToyServer();
    const ask = await server.client(transport);
    const internal = { message: 'Internal server error.', extensions: { code: 'INTERNAL_SERVER_ERROR' } };
    const unavailable = {
      message: expect.stringContaining('Try again'),
      extensions: { code: 'UNAVAILABLE' },
    };
    const at = { path: expect.any(Array), locations: expect.any(Array) };

    const { errors } = await ask({ query: '{ thing { children { edges { broken } } } }' });
    expect(errors).toEqual([
      { ...internal, ...at },
      { ...internal, ...at },
    ]);
    expect(server.logs.map((line) => JSON.parse(line).err.message)).toEqual([SECRET_FAULT]);
    expect((await ask({ query: '{ outage }' })).errors).toEqual([{ ...unavailable, ...at }]);

    server.api.state.contextFault = new Error(SECRET_FAULT);
    expect(await ask(ME)).toEqual({ errors: [internal] });
    server.api.state.contextFault = outage();
    expect(await ask(ME)).toEqual({ errors: [unavailable] });
  },
);

test('metrics count operations and sockets under no name that a caller chose, and nothing is logged', async () => {
  const server = await startToyServer();
  const socket = await server.open(await bearer('chosen'));
  await server.post({ query: 'query chosen { chosen: me }', operationName: 'chosen' });
  await server.post({ query: '{ chosen }' });
  socket.start({ query: 'subscription chosen { things { id } }' });

  await expect.poll(() => metric(server.url, 'freshet_subscriptions')).toBe(1);
  expect(await metric(server.url, 'freshet_sockets')).toBe(1);
  expect(
    await metric(server.url, 'freshet_operation_duration_seconds_count{transport="http",type="query"}'),
  ).toBe(1);
  expect(await metric(server.url, 'freshet_errors_total{code="GRAPHQL_VALIDATION_FAILED"}')).toBe(1);
  expect(await (await fetch(`${server.url}/metrics`)).text()).not.toContain('chosen');
  socket.socket.terminate();
  await expect.poll(() => metric(server.url, 'freshet_sockets')).toBe(0);
  expect(await metric(server.url, 'freshet_subscriptions')).toBe(0);
  expect(server.logs).toEqual([]);
});

test('a node that is not ready is still healthy', async () => {
  const { url } = await startToyServer({}, { isReady: async () => false });
  expect([(await fetch(`${url}/healthz`)).status, (await fetch(`${url}/readyz`)).status]).toEqual([200, 503]);
});

test('a port that is taken names the setting', async () => {
  const { url } = await startToyServer();
  await expect(startToyServer({ port: Number(new URL(url).port) })).rejects.toThrow(/in use\. Set PORT/);
});

test('closing answers what is in flight, then closes sockets with 1012', async () => {
  const server = await startToyServer({}, { timing: { shutdownGraceMs: 3_600_000 } });
  const [busy, listening] = [await server.open(), await server.open()];
  await once(connect(new URL(server.url).port, '127.0.0.1'), 'connect');
  const openGate = server.api.closeGate();
  const subscription = listening.start({ query: 'subscription { things { id } }' });
  const mutation = busy.start({ query: 'mutation { gate }' });
  const starting = busy.start({ query: 'subscription { things(after: "gate") { id } }' });
  const response = server.post({ query: 'mutation { gate }' });
  await expect.poll(() => [server.api.state.waiting, server.api.streams.size]).toEqual([3, 1]);

  const closing = server.close();
  expect(await listening.closed).toMatchObject({ code: 1012 });
  expect(listening.messages.filter(({ id }) => id === subscription)).toEqual([]);
  openGate();
  expect((await response).body).toEqual({ data: { gate: true } });
  expect(await busy.closed).toMatchObject({ code: 1012 });
  expect(busy.results(mutation)).toEqual([{ data: { gate: true } }]);
  // Told that its subscription was complete, a client would not resume it.
  expect(busy.messages.filter(({ id }) => id === starting)).toEqual([]);
  await closing;
  expect(server.api.streams.size).toBe(0);
});

test('closing does not wait for ever', async () => {
  const server = await startToyServer({}, { timing: { shutdownGraceMs: 50 } });
  server.api.closeGate();
  const socket = await server.open();
  socket.start({ query: '{ gate }' });
  const response = server.post({ query: '{ gate }' }).catch(() => 'cut off');
  await expect.poll(() => server.api.state.waiting).toBe(2);
  await server.close();
  expect([await response, (await socket.closed).code]).toEqual(['cut off', 1006]);
});
