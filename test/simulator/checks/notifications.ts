import type {
  SimNotificationFragment,
  SimNotificationEventsSubscription,
} from '../../generated/operations.js';
import {
  isRead,
  laggingActs,
  possibleActs,
  standingActs,
  topicsOf,
  topicText,
} from '../model/notifications.js';
import type { Act, Topic } from '../model/notifications.js';
import { allows, MAYBE, NO, since, spanText, tick } from '../model/time.js';
import { View } from '../model/view.js';
import type { User, World } from '../model/world.js';
import type { Report } from '../report.js';

export type NotificationEdge = SimNotificationFragment;
export type NotificationEvent = SimNotificationEventsSubscription['notificationEvents'];

export interface NotificationList {
  edges: NotificationEdge[];
  unreadCount: number;
}

const ACTORS_SHOWN = 3;
const RENEWABLE = ['FOLLOW_REQUEST', 'THREAD', 'GROUP_ADMITTED'];

/** What must hold of any notification, however far it lags. Returns a tick that it was read after. */
export function checkNotification(report: Report, view: View, edge: NotificationEdge): number {
  const { viewer, window } = view;
  const { node } = edge;
  const topic = topicOf(view.world, edge);
  // Its post was closed between the reading of the notification and that of the post.
  if (lacksPost(node)) return 0;
  const describe = () => `${viewer} got ${JSON.stringify(node)} during ${spanText(window)}`;
  const explain = () => [describe(), ...node.actors.map(({ id }) => explainActor(view, id))].join('\n    ');

  if (node.post) {
    const post = view.world.postWithText(node.post.text)!;
    report.require('no phantom', !!post, describe);
    const isVisible = view.canSee(post) !== NO;
    report.check('notified post visible', isVisible, () => `${describe()}: ${view.explain(post)}`);
  }
  report.notifications.add(node.kind);
  const possible = possibleActs(view, topic);
  const acts = node.actors.map(({ id }) => possible.find(({ actor }) => actor?.id === id)!);
  const isPossible = possible.length > 0 && acts.every(Boolean) && new Set(acts).size === acts.length;
  if (!report.check('notified actor allowed', isPossible, explain)) return 0;
  const least = Math.max(topic.group ? 0 : 1, acts.length);
  const lagging = laggingActs(view, topic);
  const isCounted = node.actorCount >= least && node.actorCount <= actorCountOf([...possible, ...lagging]);
  report.check('notified count possible', isCounted, () => `${describe()}, of ${possible.length} actors`);

  const actedAt = Math.max(0, ...acts.map(({ firstAt }) => firstAt));
  // Whether it is read goes by the actors whom it shows, even while its time is still that of one whom it has lost.
  const times = lagging.length > 0 ? [node.updatedAt, ''] : [node.updatedAt];
  const isRight = times.some((updatedAt) =>
    allows(isRead(view, { ...edge, updatedAt }, actedAt), node.isRead),
  );
  report.check('notification read state', isRight, () => `${describe()}; ${explainMarks(viewer)}`);

  // An actor who is erased during the read leaves a hole in the list, and some acts may be new again.
  if (acts.length === Math.min(ACTORS_SHOWN, node.actorCount) && !RENEWABLE.includes(node.kind)) {
    const key = actKey(topic, acts[0]);
    const first = viewer.notified.get(key) ?? { updatedAt: node.updatedAt, shownAt: tick() };
    viewer.notified.set(key, first);
    report.check(
      'notified once',
      first.updatedAt === node.updatedAt,
      () => `${describe()}; ${first.updatedAt}`,
    );
  }
  return actedAt;
}

/** A list may give a notification without its post only if the post was closed while the list was read. */
export function checkPostGiven(report: Report, view: View, { node }: NotificationEdge) {
  if (!lacksPost(node)) return;
  const wasClosing = ({ kind, post }: Topic) =>
    kind === node.kind &&
    (kind === 'THREAD' ? post!.comments : [post!]).some((each) => view.canSee(each) === MAYBE);
  const explain = () => `${view.viewer} got ${JSON.stringify(node)} during ${spanText(view.window)}`;
  report.check('notified post visible', topicsOf(view).some(wasClosing), explain);
}

/** Newest first, and the unread above the read. A THREAD that has lost its new actor is read before it moves down. */
export function isInOrder(view: View, edges: NotificationEdge[]): boolean {
  const mayBeTooHigh = (edge: NotificationEdge) =>
    edge.node.kind === 'THREAD' &&
    (lacksPost(edge.node) || laggingActs(view, topicOf(view.world, edge)).length > 0);
  const lastUnread = edges.findLastIndex(({ node }) => !node.isRead);
  return edges.every((edge, index) => {
    const { node } = edge;
    const newer = edges[index - 1] ?? edge;
    return (
      newer.node.updatedAt >= node.updatedAt && (!node.isRead || index > lastUnread || mayBeTooHigh(edge))
    );
  });
}

/** How a user's whole list differs from the model, for when no write is under way. */
export function listDifferences(view: View, { edges, unreadCount }: NotificationList): string[] {
  const expected = new Map(topicsOf(view).map((topic) => [topicText(topic), standingActs(view, topic)]));
  const differences = edges.flatMap((edge) => {
    const topic = topicOf(view.world, edge);
    const acts = expected.get(topicText(topic)) ?? { least: [], most: [] };
    expected.delete(topicText(topic));
    const fault = faultOf(view, topic, edge, acts);
    return fault
      ? [`${JSON.stringify(edge.node)} ${fault}, for ${acts.most.map(({ actor }) => actor).join()}`]
      : [];
  });
  for (const [topic, { least: acts }] of expected) {
    if (acts.length > 0) differences.push(`${topic} by ${acts.map(({ actor }) => actor).join()} is missing`);
  }
  const unread = edges.filter(({ node }) => !node.isRead).length;
  if (unreadCount !== unread) differences.push(`unreadCount is ${unreadCount}, and ${unread} are unread`);
  return differences;
}

function faultOf(
  view: View,
  topic: Topic,
  edge: NotificationEdge,
  { least, most }: ReturnType<typeof standingActs>,
) {
  const { node } = edge;
  const shown = node.actors.map(({ id }) => most.find(({ actor }) => actor?.id === id)!);
  if (most.length === 0) return 'should be gone';
  if (node.actorCount < actorCountOf(least) || node.actorCount > actorCountOf(most)) {
    return 'has the wrong count';
  }
  if (!shown.every(Boolean) || shown.length !== Math.min(ACTORS_SHOWN, node.actorCount)) {
    return 'has the wrong actors';
  }
  const isOvertaken = (act: Act, index: number) => {
    const shownAt = view.viewer.notified.get(actKey(topic, act))?.shownAt ?? Infinity;
    return least.some((other) => other.firstAt > shownAt && !shown.slice(0, index).includes(other));
  };
  if (shown.some(isOvertaken)) return 'does not have its latest actors first';
  const actedAt = Math.max(0, ...least.map(({ newAt }) => newAt));
  if (!allows(isRead(view, { ...edge, ...node }, actedAt), node.isRead)) return 'has the wrong read state';
}

/** The list that a client keeps from notificationEvents, and the checks on each event. */
export class NotificationStream {
  #held = new Map<string, NotificationEdge>();
  #unreadCount = 0;
  /** Each event is read after the one before it, and so after this tick. */
  #passedAt = tick();

  constructor(
    private readonly report: Report,
    private readonly world: World,
    private readonly user: User,
  ) {}

  replaceList({ edges, unreadCount }: NotificationList) {
    this.#held = new Map(edges.map((edge) => [edge.node.id, edge]));
    this.#unreadCount = unreadCount;
  }

  apply({ edge, removedId, unreadCount }: NotificationEvent) {
    this.#unreadCount = unreadCount;
    if (removedId) this.#held.delete(removedId);
    if (!edge) return;
    const view = new View(this.world, this.user, since(this.#passedAt));
    this.#passedAt = Math.max(this.#passedAt, checkNotification(this.report, view, edge));
    this.#held.set(edge.node.id, edge);
  }

  /** How it differs from a list that equals the model. An event does not say which were marked as read. */
  differencesFrom({ edges, unreadCount }: NotificationList): string[] {
    const lines = (list: Iterable<NotificationEdge>) =>
      Array.from(list, ({ node }) => JSON.stringify({ ...node, isRead: undefined, post: node.post?.id }));
    const [held, wanted] = [lines(this.#held.values()), lines(edges)];
    return [
      ...held.filter((line) => !wanted.includes(line)).map((line) => `holds ${line}`),
      ...wanted.filter((line) => !held.includes(line)).map((line) => `lacks ${line}`),
      ...(unreadCount === this.#unreadCount
        ? []
        : [`counts ${this.#unreadCount} unread, not ${unreadCount}`]),
    ];
  }
}

function topicOf(world: World, { node }: NotificationEdge): Topic {
  const post = node.post ? world.postWithText(node.post.text) : undefined;
  return {
    kind: node.kind,
    post: node.kind === 'THREAD' ? post?.first : post,
    reaction: node.reaction ?? undefined,
    group: world.groups.find(({ key }) => key === node.feed?.key),
  };
}

const lacksPost = ({ kind, post }: NotificationEdge['node']) => !post && !/^(FOLLOW|GROUP)/.test(kind);

const actorCountOf = (acts: Act[]) => new Set(acts.flatMap(({ actor }) => actor ?? [])).size;

const actKey = (topic: Topic, { actor }: Act) => `${topicText(topic)} ${actor}`;

function explainActor(view: View, id: string) {
  const actor = view.world.users.find((user) => user.id === id);
  return actor ? view.explainUser(actor) : `nobody has the id ${id}`;
}

function explainMarks({ readMarks }: User) {
  return `marked ${readMarks.map(({ updatedAt, span }) => `${updatedAt}@${spanText(span)}`).join(' ')}`;
}
