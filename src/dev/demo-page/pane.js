import { watchTimeline } from 'freshet/client';
import { coalesced, freshToken, request } from './api.js';
import { Bell } from './bell.js';
import { Composer } from './composer.js';
import { fromTemplate, nameOf, paintAvatar, plural } from './dom.js';
import { showPeople } from './people.js';
import { POST_FIELDS, PostCard } from './post-card.js';

const MARKER = '{ readMarker(device: "demo") { cursor unreadCount } }';
const MARK_READ = `mutation ($cursor: String!) {
  markTimelineRead(cursor: $cursor, device: "demo") { readMarker { unreadCount } }
}`;
const STATUS_LABELS = { live: 'Live', paused: 'Offline', failed: 'Stopped', reconnecting: 'Reconnecting…' };

/** One user's screen. */
export class Pane {
  root = fromTemplate('pane');
  #cards = new Map();
  #missedCounts = new Map();
  /** While catching up: when the pane went offline and came back. */
  #absence;

  constructor(user, users, { onSwitch, onCounts }) {
    this.user = user;
    this.onCounts = onCounts;
    this.timeline = watchTimeline({
      url: '/graphql',
      getToken: () => freshToken(user),
      postFields: POST_FIELDS,
      reposterFields: 'handle name',
    });
    this.timeline.subscribe((snapshot) => this.#render(snapshot));
    this.bell = new Bell(this.root, user);
    this.composer = new Composer(this.#find('.composer'), user, onCounts);
    showPeople(this.#find('.people'), user, users);

    this.root.ariaLabel = nameOf(user);
    paintAvatar(this.#find('.avatar'), user);
    const select = this.#find('select');
    select.append(...users.map((other) => new Option(nameOf(other), other.handle, false, other === user)));
    select.onchange = () => onSwitch(users[select.selectedIndex]);
    this.#find('.switch input').onchange = ({ target }) => this.#setOffline(target.checked);
    this.#find('.older').onclick = this.timeline.loadOlder;
    this.#find('.unread').onclick = () => this.#markRead().then(this.#showUnread);
    this.#render(this.timeline.getSnapshot());
  }

  showCounts(counts) {
    if (this.timeline.getSnapshot().status === 'paused') this.#missedCounts.set(counts.id, counts);
    else this.timeline.updatePost(counts);
  }

  close() {
    this.timeline.close();
    this.bell.disconnect();
  }

  #find(selector) {
    return this.root.querySelector(selector);
  }

  #setOffline(isOffline) {
    this.#find('fieldset').disabled = this.#find('.bell').disabled = isOffline;
    this.#absence = isOffline ? { fromMs: Date.now() } : { ...this.#absence, toMs: Date.now() };
    if (isOffline) {
      this.timeline.pause();
      this.bell.disconnect();
    } else {
      this.#missedCounts.forEach((counts) => this.timeline.updatePost(counts));
      this.#missedCounts.clear();
      this.timeline.resume();
      this.bell.connect();
    }
  }

  #render({ status, items, hasOlder, error }) {
    this.root.dataset.status = status;
    this.#find('.status').textContent = STATUS_LABELS[status] ?? 'Connecting…';
    this.#find('.notice').textContent =
      status === 'failed' ? error.message : this.#catchUpNotice(status, items);
    this.#find('.older').hidden = !hasOlder;
    this.#find('.nothing').hidden = status !== 'live' || items.length > 0;
    this.#renderItems(items);
    if (status === 'live') this.#showUnread();
  }

  #catchUpNotice(status, items) {
    if (status === 'paused') return 'Post on the other side, then come back';
    const { fromMs, toMs } = this.#absence ?? {};
    const missed = items.filter(
      ({ createdAt }) => Date.parse(createdAt) >= fromMs && Date.parse(createdAt) <= toMs,
    );
    return missed.length > 0 ? `Caught up on ${plural(missed.length, 'missed post')}` : '';
  }

  /** Cards that stay are not touched, which keeps the focus and the scroll position. */
  #renderItems(items) {
    const list = this.#find('.items');
    const earlier = this.#cards;
    const firstKnown = items.findIndex(({ id }) => earlier.has(id));
    this.#cards = new Map(items.map(({ id }) => [id, earlier.get(id) ?? new PostCard(this)]));
    for (const [id, card] of earlier) if (!this.#cards.has(id)) card.root.remove();
    items.forEach((item, index) => {
      const card = this.#cards.get(item.id);
      card.show(item);
      if (earlier.has(item.id)) return;
      card.root.classList.toggle('arriving', index < firstKnown);
      list.insertBefore(card.root, list.children[index] ?? null);
    });
  }

  async #markRead() {
    this.#absence = undefined;
    this.#find('.notice').textContent = '';
    const [top] = this.timeline.getSnapshot().items;
    if (top) await request(this.user, MARK_READ, { cursor: top.cursor });
  }

  #showUnread = coalesced(async () => {
    const { cursor, unreadCount } = await request(this.user, MARKER);
    // With no marker everything is unread, and the badge should count from this first visit.
    if (cursor === null) return this.#markRead();
    Object.assign(this.#find('.unread'), { hidden: unreadCount === 0, textContent: `${unreadCount} unread` });
    const othersCards = [...this.#cards.values()].filter((card) => !card.isOwn);
    othersCards.forEach((card, index) => card.root.classList.toggle('is-unread', index < unreadCount));
  });
}
