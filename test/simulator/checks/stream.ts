import type { SimEdgeFragment, SimEventsSubscription } from '../../generated/operations.js';
import { now, since, spanText, YES, type Span } from '../model/time.js';
import { View } from '../model/view.js';
import { isOlder, Post, type Entry, type ResetCause, type User, type World } from '../model/world.js';
import type { Report } from '../report.js';
import { checkEdge, checkPost } from './items.js';
import { checkWholeList } from './pages.js';

export type TimelineEvent = SimEventsSubscription['timelineEvents'];

/** One subscription, over all its sockets: the list that its events build, and the checks on each event. */
export class Stream {
  /** The text of each entry that the client holds. */
  #list = new Map<Entry, string>();
  readonly #received = new Set<Entry>();
  #newest: Entry | undefined;
  /** The first of the world's entries that the stream has not yet passed. */
  #due = 0;
  readonly #spent = new Map<ResetCause, number>();
  /** The stream is known to have passed every write that was acknowledged before this tick. */
  #passedAt: number;

  /** `opening` is the read that gave the first cursor. */
  constructor(
    private readonly report: Report,
    private readonly world: World,
    private readonly user: User,
    private readonly opening: Span,
  ) {
    this.#passedAt = opening.from;
  }

  hasReceived(entry: Entry) {
    return this.#received.has(entry);
  }

  replaceList(list: Map<Entry, string>) {
    this.#list = list;
  }

  apply(event: TimelineEvent) {
    const view = this.#viewSince(this.#passedAt);
    if (event.__typename === 'ItemAdded') {
      this.#add(event.edge);
    } else if (event.__typename === 'ItemRemoved') {
      const entry = this.world.items.get(event.itemId);
      if (!entry) return;
      this.report.check('removal true', !!(entry.gone ?? entry.post.gone), () => view.explain(entry));
      this.#list.delete(entry);
    } else if (event.__typename === 'PostEdited') {
      const post = checkPost(this.report, view, event.post);
      for (const entry of [post, ...post.reposts]) {
        if (this.#list.has(entry)) this.#list.set(entry, event.post.text);
      }
    } else {
      this.#reset(event.reason);
    }
  }

  /** For when no write is under way, and the stream has passed them all. */
  checkList() {
    const view = new View(this.world, this.user, now());
    checkWholeList(this.report, 'live list exact', view, new Set(this.#list.keys()));
    const stale = [...this.#list].find(([{ post }, text]) => text !== post.text.latest);
    this.report.check('live text exact', !stale, () => `"${stale![1]}" is held: ${view.explain(stale![0])}`);
  }

  #add(edge: SimEdgeFragment) {
    const { report, user } = this;
    const { entry } = checkEdge(report, this.#viewSince(this.#passedAt), edge);
    this.#list.set(entry, edge.node.post.text);

    // A repost that takes over from an undone one is an upsert: it may come late, and again.
    const isHeir =
      !(entry instanceof Post) && entry.post.reposts.some((other) => other !== entry && other.gone);
    const isNew = !this.#received.has(entry) && entry.made.to > this.opening.from;
    const isNext = !this.#newest || isOlder(this.#newest, entry) === YES;
    report.check('event once', isNew || isHeir, () => `${user} got ${entry} again`);
    report.check('event in order', isNext || isHeir, () => `${user} got ${entry} after ${this.#newest}`);
    this.#received.add(entry);
    if (isNext) this.#pass(entry);
  }

  /** Events come in order, so every older entry that is still to be shown must have come. */
  #pass(newest: Entry) {
    this.#newest = newest;
    this.#passedAt = Math.max(this.#passedAt, newest.made.from);
    for (let entry; (entry = this.world.entries[this.#due]); this.#due++) {
      if (entry !== newest && isOlder(entry, newest) !== YES) break;
      if (entry.made.from < this.opening.to) continue;
      const view = this.#viewSince(entry.made.from);
      if (view.wouldShow(entry) !== YES) continue;
      const explain = () => `${newest} came, but not ${view.explain(entry)}`;
      this.report.check('event not missed', this.#received.has(entry), explain);
    }
  }

  #reset(reason: string) {
    const causes = this.user.resetCauses.filter(({ span }) => span.to > this.#passedAt);
    // Of the causes that are left, the one that lapses first.
    const [cause] = causes
      .filter((each) => (this.#spent.get(each) ?? 0) < each.resets)
      .sort((a, b) => a.span.to - b.span.to);
    if (cause) this.#spent.set(cause, (this.#spent.get(cause) ?? 0) + 1);
    this.report.check(
      'reset has a cause',
      reason === 'SOURCES_CHANGED' && !!cause,
      () =>
        `${this.user} got ${reason} after ${this.#newest}; ` +
        `causes since: ${causes.map(({ span }) => spanText(span)).join(' ')}`,
    );
  }

  #viewSince(from: number) {
    return new View(this.world, this.user, since(from));
  }
}
