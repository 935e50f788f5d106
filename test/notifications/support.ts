import { expect } from 'vitest';
import { drainOutbox } from '../../src/notifications/worker.js';
import * as Op from '../generated/operations.js';
import type { Freshet } from '../support/freshet.js';
import type { Person } from '../support/person.js';

/** Such as `LIKE hello: cy bo (2)`. */
export function line({ node }) {
  const actors = node.actors.map(({ handle }) => handle).join(' ');
  return `${node.kind}${node.post ? ` ${node.post.text}` : ''}: ${actors} (${node.actorCount})`;
}

export async function page(person: Person, variables: Op.NotificationsQueryVariables = {}) {
  return (await person.run(Op.NotificationsDocument, variables)).notifications!;
}

export const lines = async (person: Person) => (await page(person, { first: 100 })).edges.map(line);

export async function markRead(person: Person, cursor: string) {
  return (await person.run(Op.MarkNotificationsReadDocument, { cursor })).markNotificationsRead.unreadCount;
}

/** Does a worker's job for a node that has none, so that a test decides when the worker has run. */
export async function work({ app }: Freshet) {
  while (await drainOutbox(app.services.postgres));
}

/** Returns once the subscription is known to be open, and gives the events from then on. */
export async function watch(freshet: Freshet, person: Person) {
  const { results, errors } = person.subscribe(Op.NotificationEventsDocument);
  const userId = Number(person.id.replace('user_', ''));
  const probe = 'INSERT INTO notification_changes (recipient_id, notification_id) VALUES ($1, $2)';
  const isProbe = (event) => event.removedId?.startsWith('notification_-');
  const all = () => results.map((result) => result.notificationEvents);
  await expect.poll(() => freshet.sql(probe, [userId, -1]).then(() => all().some(isProbe))).toBe(true);
  const start = all().length;
  const events = () =>
    all()
      .slice(start)
      .filter((event) => !isProbe(event));
  return { events, errors };
}
