// Holds one contender's subscribers. Two crowds in one process would pass common limits on open files.
import { once } from 'node:events';
import pLimit from 'p-limit';
import { WebSocket } from 'ws';
import { range } from '../data/random.js';
import type { Order, Reply } from './crowd.js';
import { authorizationOf } from './operations.js';

const CONNECTING_AT_ONCE = 100;

const sockets: WebSocket[] = [];
let subscriptions = 0;
let expected: { text: string; missing: Set<WebSocket> } | undefined;

const reply = (message: Reply) => void process.send!(message);
const send = (socket: WebSocket, message: object) => socket.send(JSON.stringify(message));

process.on('disconnect', () => process.exit());
process.on('message', (order: Order) => {
  if ('text' in order) {
    expected = { text: order.text, missing: new Set(sockets) };
    return reply({});
  }
  ('port' in order ? connectAll(order.port, order.users) : subscribeAll(order.query)).then(
    () => reply({}),
    (error) => reply({ error: String(error) }),
  );
});

function connectAll(port: number, users: number) {
  return pLimit(CONNECTING_AT_ONCE).map(range(users, 1), async (user) => {
    const socket = new WebSocket(`ws://127.0.0.1:${port}/graphql`, 'graphql-transport-ws', {
      perMessageDeflate: false,
      skipUTF8Validation: true,
    });
    socket.on('close', (code) => reply({ error: `A socket was closed with ${code}.` }));
    await once(socket, 'open');
    send(socket, { type: 'connection_init', payload: { authorization: authorizationOf(user) } });
    await once(socket, 'message');
    socket.on('message', (data: Buffer) => receive(socket, data));
    sockets.push(socket);
  });
}

/** Replaces each socket's subscription. The protocol acknowledges none, so a ping paces them. */
function subscribeAll(query: string) {
  const id = ++subscriptions;
  return pLimit(CONNECTING_AT_ONCE).map(sockets, async (socket) => {
    if (id > 1) send(socket, { type: 'complete', id: String(id - 1) });
    send(socket, { type: 'subscribe', id: String(id), payload: { query } });
    socket.ping();
    await once(socket, 'pong');
  });
}

function receive(socket: WebSocket, data: Buffer): void {
  if (
    !expected ||
    !data.includes(expected.text) ||
    data.includes('"errors"') ||
    !expected.missing.delete(socket)
  ) {
    reply({ error: `An unexpected or repeated message: ${data}` });
  } else if (expected.missing.size === 0) {
    reply({ message: String(data) });
  }
}
