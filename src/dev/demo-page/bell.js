import { createClient } from 'graphql-ws';
import { coalesced, freshToken, request, showError } from './api.js';
import { element, paintAvatar, plural, shortNameOf } from './dom.js';

const RETRY_MS = 1000;
const LIST = `{
  notifications(first: 8) {
    unreadCount
    edges { cursor node { kind isRead actorCount actors { handle name } post { text } } }
  }
}`;
const EVENTS = 'subscription { notificationEvents { unreadCount } }';
const MARK_READ = 'mutation ($cursor: String!) { markNotificationsRead(cursor: $cursor) { unreadCount } }';
const DEEDS = {
  FOLLOW: 'followed you',
  FOLLOW_REQUEST: 'asked to follow you',
  LIKE: 'liked your post',
  REPOST: 'reposted your post',
  REPLY: 'replied',
  MENTION: 'mentioned you',
};

/** A pane's notifications. Closing the list marks them as read. */
export class Bell {
  #newestCursor;

  constructor(pane, user) {
    this.user = user;
    this.button = pane.querySelector('.bell');
    this.list = pane.querySelector('.notifications');
    this.button.onclick = async () => {
      this.#setOpen(this.list.hidden);
      if (!this.list.hidden || !this.#newestCursor) return;
      await request(user, MARK_READ, { cursor: this.#newestCursor });
      this.#refresh();
    };
    this.connect();
  }

  connect() {
    this.socket = createClient({
      url: `${location.origin.replace(/^http/, 'ws')}/graphql`,
      connectionParams: async () => ({ authorization: `Bearer ${await freshToken(this.user)}` }),
      retryAttempts: Infinity,
      shouldRetry: () => true,
      retryWait: () => new Promise((resolve) => setTimeout(resolve, RETRY_MS)),
      // This stream does not replay, so each connection reads the list, just after it has subscribed.
      on: { connected: () => setTimeout(this.#refresh) },
    });
    const error = (problem) => showError([problem].flat()[0]);
    this.socket.subscribe({ query: EVENTS }, { next: this.#refresh, error, complete() {} });
  }

  disconnect() {
    this.socket.dispose().catch(() => undefined);
    this.#setOpen(false);
  }

  #setOpen(isOpen) {
    this.list.hidden = !isOpen;
    this.button.ariaExpanded = isOpen;
  }

  #refresh = coalesced(async () => {
    const { unreadCount, edges } = await request(this.user, LIST);
    this.#newestCursor = edges[0]?.cursor;
    Object.assign(this.button.querySelector('.badge'), {
      hidden: unreadCount === 0,
      textContent: unreadCount,
    });
    const lines = edges.map(({ node }) => line(node));
    this.list.replaceChildren(
      ...(lines.length > 0 ? lines : [element('li', 'note', 'No notifications yet.')]),
    );
  });
}

function line({ kind, isRead, actorCount, actors, post }) {
  const names = actors.slice(0, actorCount > 3 ? 2 : 3).map(shortNameOf);
  if (actorCount > names.length) names.push(plural(actorCount - names.length, 'other'));
  const who = element('b', '', new Intl.ListFormat('en-GB').format(names));
  return element(
    'li',
    isRead ? '' : 'is-unread',
    element('span', 'faces', ...actors.map((actor) => paintAvatar(element('span', 'avatar'), actor))),
    element('p', '', who, ` ${DEEDS[kind] ?? 'did something new'}`, element('small', '', post?.text ?? '')),
  );
}
