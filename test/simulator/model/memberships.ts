// Changes to groups. No two may run at once for one group, so each one's outcome is certain.
import type { Group, Status, Tag } from './feeds.js';
import { NO, since, type Span } from './time.js';
import type { User, World } from './world.js';

/** The status that a change leads to from the present one, or its refusal. */
type Change = (status: Status, group: Group) => Status | 'FORBIDDEN';

export const MEMBERSHIP_CHANGES = {
  join(status, group) {
    if (status === 'BANNED') return 'FORBIDDEN';
    return status ?? (group.isPrivate.latest ? 'REQUESTED' : 'MEMBER');
  },
  leave: (status) => (status === 'BANNED' ? status : null),
  admit: () => 'MEMBER',
  ban: () => 'BANNED',
  remove: () => null,
} satisfies Record<string, Change>;

export type MembershipChange = keyof typeof MEMBERSHIP_CHANGES;

export function setStatus(group: Group, user: User, status: Status, span: Span) {
  const wasMember = group.has(user);
  const hadAsked = group.statuses.of(user).latest === 'REQUESTED';
  group.statuses.of(user).set(status, span);
  if (group.has(user) === wasMember) return;
  group.approvals.of(user).set(hadAsked, span);
  user.followedFeeds.of(group).set(!wasMember, span);
  user.relationsChanged(span);
}

export function setFeedFollow(user: User, feed: Group | Tag, isOn: boolean, span: Span) {
  if (user.followedFeeds.of(feed).set(isOn, span)) user.relationsChanged(span);
}

/** For a group's making or closing. A subscription that is behind judges that by the present, so it may reset someone who joins afterwards. */
export function resetFollowers(world: World, group: Group, span: Span) {
  for (const user of world.members) {
    const follows = user.followedFeeds.of(group);
    user.resetCauses.push({ span, resets: 1, applies: () => follows.isSet(since(span.from)) !== NO });
  }
}

export function makePrivate(world: World, group: Group, span: Span) {
  group.isPrivate.set(true, span);
  group.resetCauses.push({ span, resets: 1 });
  resetFollowers(world, group, span);
  // A worker removes outsiders' follows and the lists' sources, and no client is told when.
  const cleanup = { ...span, to: Infinity };
  for (const user of world.members) {
    if (!group.has(user) && user.followedFeeds.of(group).set(false, span)) user.relationsChanged(cleanup);
  }
  for (const list of world.lists) {
    if (list.sources.of(group).set(false, span)) {
      list.resetCauses.push({ span, resets: 1 }, { span: cleanup, resets: 1 });
    }
  }
  for (const post of world.posts.values()) {
    if (post.group === group) post.thread.resetCauses.push({ span, resets: 1 });
  }
}
