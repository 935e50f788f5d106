import type { TimelineOptions } from './types.js';

/** Fills in the defaults, and throws at once for a mistake that would otherwise look like a bad network. */
export function resolveOptions(options: TimelineOptions) {
  const { getToken, postFields, pageSize = 20, webSocketImpl = globalThis.WebSocket } = options;
  if (typeof getToken !== 'function') throw new TypeError('getToken must be a function that gives a token.');
  if (typeof postFields !== 'string') throw new TypeError('postFields must be a string, such as "text".');
  if (!Number.isInteger(pageSize) || pageSize < 1 || pageSize > 100) {
    throw new RangeError(`pageSize must be from 1 to 100, but is ${pageSize}.`);
  }
  if (typeof webSocketImpl !== 'function') {
    throw new TypeError(
      'This runtime has no WebSocket. Pass the class from the ws package as webSocketImpl.',
    );
  }
  return { url: socketUrl(options.url), getToken, pageSize, webSocketImpl };
}

function socketUrl(url: string): string {
  const page = (globalThis as { location?: { href: string } }).location?.href;
  const absolute = (url && page ? new URL(url, page).href : String(url)).replace(/^http/i, 'ws');
  if (/^wss?:\/\//i.test(absolute)) return absolute;
  throw new TypeError(`url must be like https://feed.example.com/graphql, but is "${url}".`);
}
