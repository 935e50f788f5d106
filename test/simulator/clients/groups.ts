import * as Op from '../../generated/operations.js';
import { Group } from '../model/feeds.js';
import {
  makePrivate,
  MEMBERSHIP_CHANGES,
  resetFollowers,
  setStatus,
  type MembershipChange,
} from '../model/memberships.js';
import { begin, tick, truthOf } from '../model/time.js';
import type { User } from '../model/world.js';
import type { Simulation } from '../simulation.js';
import { refresh } from './reading.js';

async function createGroup(sim: Simulation, isPrivate: boolean): Promise<Group> {
  const group = new Group(`group:g${tick()}`, isPrivate);
  const span = begin();
  await sim.gateway.run(sim.admin, Op.SimCreateGroupDocument, { input: { key: group.key, isPrivate } });
  span.to = tick();
  resetFollowers(sim.world, group, span);
  sim.world.groups.push(group);
  return group;
}

/** Says whether it was sent. */
function changeMembership(sim: Simulation, change: MembershipChange, group: Group, user: User) {
  return sim.claims.holding([user], [group.key], async () => {
    const span = begin();
    const outcome = MEMBERSHIP_CHANGES[change](group.statuses.of(user).latest, group);
    if (outcome !== 'FORBIDDEN') setStatus(group, user, outcome, span);
    const answer = await send(sim, change, group, user);
    span.to = tick();
    sim.gateway.judge(answer, truthOf(outcome !== 'FORBIDDEN'), 'FORBIDDEN');
    const otherNode = sim.fleet.apis.find((node) => node !== answer.node);
    if (sim.world.entries.length > 0) await refresh(sim, user, otherNode, group);
  });
}

function send({ gateway, admin }: Simulation, change: MembershipChange, { key }: Group, user: User) {
  const member = { key, userId: user.id };
  if (change === 'join') return gateway.send(user, Op.SimJoinGroupDocument, { key });
  if (change === 'leave') return gateway.send(user, Op.SimLeaveGroupDocument, { key });
  if (change === 'remove') return gateway.send(admin, Op.SimRemoveMemberDocument, member);
  return gateway.send(admin, change === 'ban' ? Op.SimBanDocument : Op.SimAdmitDocument, member);
}

/** Takes someone a step further in or out: often one who is subscribed to the group. */
export function moveMember(sim: Simulation) {
  const { world, random, watchers } = sim;
  const watcher = random.chance(0.6) && random.pick(watchers.filter(({ feed }) => feed.kind === 'group'));
  const group = watcher ? (watcher.feed as Group) : random.pick(world.groups);
  const user = watcher ? watcher.user : random.pick(world.members);
  const steps: Record<string, MembershipChange[]> = {
    OUTSIDE: ['join', 'join', 'admit'],
    REQUESTED: ['admit', 'admit', 'admit', 'leave', 'ban'],
    MEMBER: ['leave', 'ban', 'remove'],
    BANNED: ['join', 'remove', 'admit'],
  };
  return changeMembership(sim, random.pick(steps[group.statuses.of(user).latest ?? 'OUTSIDE']), group, user);
}

/** A group cannot become public again, so a new one takes its place. */
export async function closeGroup(sim: Simulation) {
  const { world, random, claims, gateway } = sim;
  const group = random.pick(world.groups.filter(({ isPrivate }) => !isPrivate.latest));
  if (!group) return;
  await claims.exclusively([group.key], async () => {
    const span = begin();
    makePrivate(world, group, span);
    await gateway.run(sim.admin, Op.SimMakeGroupPrivateDocument, { key: group.key });
    span.to = tick();
    await foundGroup(sim, false, random.shuffled(world.members).slice(0, 3));
  });
}

export async function foundGroup(sim: Simulation, isPrivate: boolean, members: User[]) {
  const group = await createGroup(sim, isPrivate);
  for (const user of members) await changeMembership(sim, isPrivate ? 'admit' : 'join', group, user);
}
