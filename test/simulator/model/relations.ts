import { Access } from './access.js';
import { YES, type Span } from './time.js';
import type { Repost, User, World } from './world.js';

/** Applies a mutation to the model, and returns the code of its refusal if it must be refused. */
type Change = (actor: User, other: User, span: Span, world: World) => string | void;

/** No two of these may run at once for one user, so each one's outcome is certain. */
export const RELATION_CHANGES = {
  follow(actor, other, span) {
    if (actor.tie('blocks', other).latest || other.tie('blocks', actor).latest) return 'FORBIDDEN';
    if (actor.tie('follows', other).latest) return;
    if (other.isPrivate.latest) actor.tie('requests', other).set(true, span);
    else setFollow(actor, other, true, span);
  },
  unfollow: (actor, other, span) => setFollow(actor, other, false, span),
  approveFollower(actor, other, span) {
    if (!other.tie('requests', actor).latest && !other.tie('follows', actor).latest) return 'NOT_FOUND';
    setFollow(other, actor, true, span);
  },
  removeFollower: (actor, other, span) => setFollow(other, actor, false, span),
  block: (actor, other, span, world) => setBlock(world, actor, other, true, span),
  unblock: (actor, other, span, world) => setBlock(world, actor, other, false, span),
  mute: (actor, other, span) => setMute(actor, other, true, span),
  unmute: (actor, other, span) => setMute(actor, other, false, span),
  hideReposts: (actor, other, span) => setRepostsHidden(actor, other, true, span),
  showReposts: (actor, other, span) => setRepostsHidden(actor, other, false, span),
} satisfies Record<string, Change>;

export type RelationChange = keyof typeof RELATION_CHANGES;

export function setPrivacy(world: World, user: User, isPrivate: boolean, span: Span) {
  user.isPrivate.set(isPrivate, span);
  for (const other of world.members) {
    // It can reach anyone, through reposts.
    other.resetCauses.push({ span, resets: 1 });
    if (!isPrivate && other.tie('requests', user).latest) setFollow(other, user, true, span);
  }
}

/** If its post is closed, a removal would name that to some who may not see it. So they get a reset instead. */
export function undo(world: World, repost: Repost, span: Span) {
  repost.gone = span;
  const applies = () => new Access(world.guest, span).isOpen(repost.post) !== YES;
  for (const user of world.members) user.resetCauses.push({ span, resets: 1, applies });
}

export function erase(world: World, user: User, span: Span) {
  user.erased = span;
  // The account, its place in shared feeds, its followers and the reposts of its posts go in turn, and no client is told when.
  const erasure = { ...span, to: Infinity };
  for (const other of world.members) {
    const losesFollow = other.tie('follows', user).latest;
    other.resetCauses.push({ span: erasure, resets: 3 }, { span: erasure, resets: 1, isOwn: losesFollow });
  }
}

function setFollow(follower: User, followee: User, isOn: boolean, span: Span) {
  const hadAsked = follower.tie('requests', followee).set(false, span);
  if (hadAsked && isOn) followee.approvedAt.set(follower, span.from);
  if (!isOn) follower.tie('hidesReposts', followee).set(false, span);
  if (follower.tie('follows', followee).set(isOn, span)) follower.relationsChanged(span);
}

function setBlock(world: World, actor: User, other: User, isOn: boolean, span: Span) {
  if (!actor.tie('blocks', other).set(isOn, span)) return;
  for (const [one, two] of [
    [actor, other],
    [other, actor],
  ]) {
    for (const tie of ['follows', 'requests', 'hidesReposts'] as const) one.tie(tie, two).set(false, span);
    one.relationsChanged(span);
  }
  // It hides from everyone the first one's comments on the second one's posts, and the other way round.
  for (const { thread } of world.longThreads) thread.resetCauses.push({ span, resets: 2 });
}

function setMute(actor: User, other: User, isOn: boolean, span: Span) {
  if (actor.tie('mutes', other).set(isOn, span)) actor.relationsChanged(span);
}

/** It is an argument of `follow`, so it is sent only for someone who is followed already. */
function setRepostsHidden(actor: User, other: User, isOn: boolean, span: Span) {
  if (actor.tie('hidesReposts', other).set(isOn, span)) actor.relationsChanged(span);
}
