import * as Op from '../../generated/operations.js';
import { checkNotification, checkPostGiven, isInOrder } from '../checks/notifications.js';
import type { NotificationEdge, NotificationList } from '../checks/notifications.js';
import { begin, tick } from '../model/time.js';
import { View } from '../model/view.js';
import type { User } from '../model/world.js';
import type { Simulation } from '../simulation.js';

async function readNotificationPage(sim: Simulation, user: User, first: number, after?: string) {
  const answer = await sim.gateway.run(user, Op.SimNotificationsDocument, { first, after });
  const page = answer.data.notifications!;
  const view = new View(sim.world, user, answer.window);
  for (const edge of page.edges) {
    checkNotification(sim.report, view, edge);
    checkPostGiven(sim.report, view, edge);
  }
  sim.report.check('notifications in order', isInOrder(view, page.edges), () => `${answer}`);
  return page;
}

export async function readAllNotifications(sim: Simulation, user: User): Promise<NotificationList> {
  const edges: NotificationEdge[] = [];
  for (;;) {
    const page = await readNotificationPage(sim, user, 100, edges.at(-1)?.cursor);
    edges.push(...page.edges);
    if (!page.pageInfo.hasNextPage) return { edges, unreadCount: page.unreadCount };
  }
}

/** Looks at the latest few, and may mark one of them and all below it. */
export async function openBell(sim: Simulation, user: User) {
  const { edges } = await readNotificationPage(sim, user, sim.random.pick([3, 10, 20]));
  const edge = sim.random.pickEarly(edges);
  if (edge && sim.random.chance(0.5)) await markRead(sim, user, edge);
}

export async function markRead({ gateway }: Simulation, user: User, { cursor, node }: NotificationEdge) {
  const mark = { cursor, updatedAt: node.updatedAt, listedAt: tick(), span: begin() };
  user.readMarks.push(mark);
  await gateway.run(user, Op.SimMarkNotificationsReadDocument, { cursor });
  mark.span.to = tick();
}
