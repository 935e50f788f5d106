import type { IncomingMessage } from 'node:http';
import { BlockList, isIP, isIPv6 } from 'node:net';
import type { Caller } from '../api/index.js';

/** Who is asking, and under which name the limits count them. */
export interface Visitor {
  caller: Caller | null;
  name: string;
}

const PRIVATE_IPV4 = ['127.0.0.0/8', '10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '100.64.0.0/10'];
const PRIVATE_IPV6 = ['::1/128', 'fc00::/7'];

const PRIVATE_NETWORKS = new BlockList();
for (const network of [...PRIVATE_IPV4, ...PRIVATE_IPV6]) {
  const [address = '', bits] = network.split('/');
  PRIVATE_NETWORKS.addSubnet(address, Number(bits), familyOf(address));
}

/** Where a request came from: the peer, and what it says of the hops before it. */
export interface Route {
  peer: string | undefined;
  forwardedFor: string | string[] | undefined;
}

export function routeOf({ socket, headers }: IncomingMessage): Route {
  return { peer: socket.remoteAddress, forwardedFor: headers['x-forwarded-for'] };
}

export function visitorOf(caller: Caller | null, route: Route): Visitor {
  return { caller, name: caller ? `user:${caller.subject}` : `address:${networkOf(clientAddress(route))}` };
}

/** Only a hop on a private network, hence the operator's own proxy, is believed about the hop before it. */
function clientAddress({ peer = '', forwardedFor = '' }: Route): string {
  let address = peer;
  for (const hop of String(forwardedFor).split(',').reverse()) {
    // Some proxies add the port.
    const earlier = hop.trim().replace(/^\[(.+)\](?::\d+)?$|^([\d.]+):\d+$/, '$1$2');
    if (!isIP(earlier) || !PRIVATE_NETWORKS.check(address, familyOf(address))) break;
    address = earlier;
  }
  return address;
}

/** One IPv6 customer holds a whole /64. */
function networkOf(address: string): string {
  if (address.includes('.')) return address.slice(address.lastIndexOf(':') + 1);
  const [head = [], tail = []] = address.split('::').map((part) => (part ? part.split(':') : []));
  const groups = [...head, ...Array<string>(Math.max(0, 8 - head.length - tail.length)).fill('0'), ...tail];
  return groups
    .slice(0, 4)
    .map((group) => parseInt(group, 16).toString(16))
    .join(':');
}

function familyOf(address: string): 'ipv4' | 'ipv6' {
  return isIPv6(address) ? 'ipv6' : 'ipv4';
}
