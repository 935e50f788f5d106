import * as Op from '../../generated/operations.js';
import { TAGS } from '../model/feeds.js';
import { begin, MAYBE, tick, YES, type Span } from '../model/time.js';
import type { Post, Visibility } from '../model/world.js';
import type { Simulation } from '../simulation.js';
import type { Answer } from './gateway.js';
import { readBack } from './reading.js';
import { someMention, someWords } from './texts.js';

/** What keeps a post from being edited or deleted by anyone else. A comment would go with its post. */
export function claimsOn(post: Post) {
  const posts = post.isComment ? [post, post.first] : [post];
  return { users: posts.map(({ actor }) => actor), names: posts.map(({ label }) => `post ${label}`) };
}

/** Says whether the work was done. */
export async function asAuthor(sim: Simulation, post: Post, work: () => Promise<unknown>) {
  const { users, names } = claimsOn(post);
  return !post.isGone && sim.claims.holding(users, names, work);
}

export function editText(sim: Simulation, post: Post) {
  const { group } = post.first;
  const edit = () =>
    write(sim, post, async (span) => {
      const text = `${post.label} edit ${span.from} ${someWords(sim)} ${someMention(sim)}`;
      sim.world.setText(post, text, span);
      const answer = await sim.gateway.run(post.actor, Op.SimEditPostDocument, { id: post.id!, text });
      sim.report.check('payload current', answer.data.editPost.post?.text === text, () => `${answer}`);
      return answer;
    });
  // Someone who is banned from a group may not edit there.
  const editUnlessBanned = async () => group!.statuses.of(post.actor).latest === 'BANNED' || edit();
  return asAuthor(sim, post, () => (group ? sim.claims.exclusively([group.key], editUnlessBanned) : edit()));
}

export function editVisibility(sim: Simulation, post: Post) {
  const { group } = post;
  // Whether a reply becomes a comment depends on which of the two writes comes first.
  const isBeingAnswered = post.replies.some(({ made }) => made.to === Infinity);
  if (post.parent || post.visibility.latest === 'GROUP' || isBeingAnswered) return;

  const change = (visibility: Visibility) =>
    write(sim, post, async (span) => {
      post.visibility.set(visibility, span);
      sim.world.revisions.push({ post, span });
      post.thread.resetCauses.push({ span, resets: 1 });
      const variables = { id: post.id!, visibility };
      const answer = await sim.gateway.run(post.actor, Op.SimEditVisibilityDocument, variables);
      const isRight = answer.data.editPost.post?.visibility === visibility;
      sim.report.check('payload current', isRight, () => `${answer}`);
      return answer;
    });

  return asAuthor(sim, post, () => {
    if (post.visibility.latest !== 'PUBLIC') return change('PUBLIC');
    if (!group?.has(post.actor) || !post.isInGroup.latest || sim.world.longThreads.includes(post)) {
      return change(sim.random.pick(['FOLLOWERS', 'FOLLOWERS', 'AUTHOR'] as const));
    }
    return sim.claims.exclusively([group.key], () => change('GROUP'));
  });
}

export function editTags(sim: Simulation, post: Post) {
  if (post.parent) return;
  return asAuthor(sim, post, () =>
    write(sim, post, (span) => {
      const tag = post.givenTag.latest ? null : sim.random.pick(TAGS);
      post.givenTag.set(tag, span);
      sim.world.revisions.push({ post, span });
      return sim.gateway.run(post.actor, Op.SimEditTagsDocument, {
        id: post.id!,
        tags: tag ? [tag.name] : [],
      });
    }),
  );
}

export function removeFromGroup(sim: Simulation) {
  const held = [...sim.world.posts.values()].filter((post) => post.isSettled && post.isInGroup.latest);
  const post = sim.random.pickEarly(held.reverse());
  if (!post) return;
  return asAuthor(sim, post, () =>
    write(sim, post, (span) => {
      post.isInGroup.set(false, span);
      sim.world.revisions.push({ post, span });
      post.thread.resetCauses.push({ span, resets: 1 });
      return sim.gateway.run(sim.admin, Op.SimRemoveFromGroupDocument, {
        key: post.group!.key,
        postId: post.id!,
      });
    }),
  );
}

export function deletePost(sim: Simulation, post: Post) {
  if (sim.world.longThreads.includes(post)) return;
  return asAuthor(sim, post, () =>
    write(sim, post, async (span) => {
      // The author of a GROUP post may have left its group, and then has no say over its comments.
      const isForEither = post.isComment && post.first.visibility.latest !== 'GROUP';
      const author = isForEither && sim.random.chance(0.3) ? post.first.actor : post.actor;
      const caller = sim.random.chance(0.2) ? sim.admin : author;
      post.gone = span;
      post.thread.resetCauses.push({ span, resets: 1 });
      const answer = await sim.gateway.send(caller, Op.SimDeletePostDocument, { id: post.id! });
      sim.gateway.judge(answer, answer.wasRetried ? MAYBE : YES, 'NOT_FOUND');
      return answer;
    }),
  );
}

/** Sends a write to a post within its span, and reads it back. */
export async function write(sim: Simulation, post: Post, send: (span: Span) => Promise<Answer<unknown>>) {
  const span = begin();
  const { node } = await send(span);
  span.to = tick();
  await readBack(sim, post, node);
}
