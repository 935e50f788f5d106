// The rules of notifications, as docs/notifications.md states them.
import type { Group } from './feeds.js';
import { all, any, happened, MAYBE, NO, not, truthOf, YES } from './time.js';
import type { Register, Span, Truth } from './time.js';
import type { View } from './view.js';
import { EMOJI, hasWord, isOlder, type Mark, type Post, type User } from './world.js';

/** What one notification is about. A seed lasts less than a day, so all follows are in one. */
export interface Topic {
  kind: string;
  /** For THREAD, the post that the comments are on. */
  post?: Post;
  reaction?: string;
  group?: Group;
}

export const topicText = ({ kind, post, reaction, group }: Topic) =>
  [kind, post?.label, reaction, group].filter(Boolean).join(' ');

/** What one actor did on a topic, however often they undid and repeated it. */
export interface Act {
  /** None if it was the host. */
  actor?: User;
  /** Whether it was done, and not undone. */
  holds(window: Span): Truth;
  /** The tick at which it was first sent. No notification can show it earlier. */
  firstAt: number;
  /** The same, for the latest time that it counted as new: a request after an approved one, or a further comment. */
  newAt: number;
}

/** One call of markNotificationsRead. */
export interface ReadMark {
  span: Span;
  /** Of the notification that was marked. */
  cursor: string;
  updatedAt: string;
  /** The tick by which the client had been given that cursor. */
  listedAt: number;
}

export function topicsOf({ world, viewer }: View): Topic[] {
  const aboutOwn = (post: Post) => [
    { kind: 'LIKE', post },
    { kind: 'REPOST', post },
    ...EMOJI.map((reaction) => ({ kind: 'REACTION', post, reaction })),
  ];
  const aboutOthers = (post: Post) => [kindFor(viewer, post), 'THREAD'].map((kind) => ({ kind, post }));
  return [
    { kind: 'FOLLOW' },
    { kind: 'FOLLOW_REQUEST' },
    ...world.groups.map((group) => ({ kind: 'GROUP_ADMITTED', group })),
    ...[...world.posts.values()].flatMap((post) => (post.actor === viewer ? aboutOwn : aboutOthers)(post)),
  ];
}

/** The acts that the viewer may have been told of. Notifications lag, so one that was undone is among them. */
export function possibleActs(view: View, topic: Topic): Act[] {
  return actsOn(view, topic).filter(
    (act) => act.firstAt < view.window.to && mayShow(view, topic, act) !== NO,
  );
}

/** A THREAD that loses an actor with their comment keeps its count and its place until the worker comes by. */
export function laggingActs(view: View, topic: Topic): Act[] {
  if (topic.kind !== 'THREAD') return [];
  return actsOn(view, topic).filter(
    (act) =>
      act.firstAt < view.window.to &&
      mayShowActor(view, act.actor!) !== NO &&
      commentsBy(act.actor!, topic.post!).some((comment) => view.canSee(comment) !== YES),
  );
}

/**
 * The acts that a notification must hold once it has caught up, and those that it may. For when no write is under way.
 * They differ only where it matters how far the worker had come at some moment, which no client can tell.
 */
export function standingActs(view: View, topic: Topic): { least: Act[]; most: Act[] } {
  const most = possibleActs(view, topic).filter((act) => act.holds(view.window) !== NO);
  return { least: most.filter((act) => act.holds(view.window) === YES), most };
}

/** Whether a notification is read, given a tick that its latest act cannot precede. */
export function isRead(
  { viewer, window }: View,
  { cursor, updatedAt }: Pick<ReadMark, 'cursor' | 'updatedAt'>,
  actedAt: number,
): Truth {
  const covers = (mark: ReadMark) => {
    if (actedAt > mark.listedAt) return NO;
    if (cursor === mark.cursor) return YES;
    return updatedAt === mark.updatedAt ? MAYBE : truthOf(updatedAt < mark.updatedAt);
  };
  return any(...viewer.readMarks.map((mark) => all(happened(mark.span, window), covers(mark))));
}

/** Blocks, mutes, sanctions, audiences, memberships and deletions do not lag. */
function mayShow(view: View, { kind, post, group }: Topic, { actor }: Act): Truth {
  if (!actor) return view.isMemberOf(group!);
  const shown = kind === 'THREAD' ? commentsBy(actor, post!) : post && [post];
  return all(mayShowActor(view, actor), shown ? any(...shown.map((each) => view.canSee(each))) : YES);
}

const mayShowActor = (view: View, actor: User): Truth =>
  all(
    view.welcomes(actor),
    not(happened(actor.erased, view.window)),
    not(actor.isSuspended.isSet(view.window)),
  );

/** One post tells a user once. It is a MENTION only while its text has them. */
function kindFor(viewer: User, { parent, isComment, first, quoted }: Post) {
  if (parent?.actor === viewer || (isComment && first.actor === viewer)) return 'REPLY';
  return quoted?.actor === viewer ? 'QUOTE' : 'MENTION';
}

function actsOn(view: View, { kind, post, reaction, group }: Topic): Act[] {
  const { world, viewer } = view;
  const others = world.users.filter((user) => user !== viewer);
  if (kind === 'GROUP_ADMITTED') return group ? [admission(viewer, group)] : [];
  if (kind === 'FOLLOW') return others.map((actor) => fromRegister(actor, actor.tie('follows', viewer)));
  if (kind === 'FOLLOW_REQUEST') {
    return others.map((actor) => {
      const requests = actor.tie('requests', viewer);
      const newAt = requests.firstSetAt(Boolean, viewer.approvedAt.get(actor));
      return { ...fromRegister(actor, requests), newAt };
    });
  }

  const isAboutOwnPost = ['LIKE', 'REACTION', 'REPOST'].includes(kind);
  if (!post || isAboutOwnPost !== (post.actor === viewer)) return [];
  if (kind === 'LIKE' || kind === 'REACTION') {
    const marks = post.marks(kind === 'LIKE' ? 'like' : (reaction as Mark));
    return others.map((actor) => fromRegister(actor, marks.of(actor)));
  }
  if (kind === 'REPOST') {
    return others.map((actor) => {
      const reposts = post.reposts.filter((repost) => repost.actor === actor);
      const holds = (window: Span) =>
        any(...reposts.map(({ made, gone }) => all(happened(made, window), not(happened(gone, window)))));
      return act(actor, holds, reposts[0]?.made.from ?? Infinity);
    });
  }

  if (kind === 'THREAD') {
    const commenters = new Set(post.comments.map(({ actor }) => actor));
    return commenters.delete(viewer) ? [...commenters].map((actor) => commenting(view, actor, post)) : [];
  }

  if (kind !== kindFor(viewer, post)) return [];
  if (kind !== 'MENTION') return [act(post.actor, (window) => happened(post.made, window), post.made.from)];
  const mentions = mentioning(viewer);
  const firstAt = Math.max(post.made.from, post.text.firstSetAt(mentions));
  return [act(post.actor, (window) => post.text.satisfies(mentions, window), firstAt)];
}

/** An actor's comments on a post, as far as they came after one of the viewer's and tell them in no other way. */
function commenting(view: View, actor: User, post: Post): Act {
  const { viewer } = view;
  const mentions = mentioning(viewer);
  const isAfter = (comment: Post, own: Post) =>
    all(isOlder(own, comment), !own.gone ? YES : own.gone.to < comment.made.from ? NO : MAYBE);
  const tells = (comment: Post) =>
    all(
      truthOf(kindFor(viewer, comment) === 'MENTION'),
      any(...commentsBy(viewer, post).map((own) => isAfter(comment, own))),
    );
  const holdsFor = (comment: Post, window: Span) =>
    all(
      tells(comment),
      view.stands(comment),
      not(comment.text.satisfies(mentions, window)),
      // It may have been passed over while it mentioned the viewer.
      comment.text.firstSetAt(mentions) < Infinity ? MAYBE : YES,
    );

  const comments = commentsBy(actor, post);
  const firstAt = comments.find((comment) => tells(comment) !== NO)?.made.from ?? Infinity;
  return {
    actor,
    holds: (window) => any(...comments.map((comment) => holdsFor(comment, window))),
    firstAt,
    newAt: comments.findLast((comment) => holdsFor(comment, view.window) === YES)?.made.from ?? firstAt,
  };
}

/** A member who came back without asking may still have the notification of an earlier approval. */
function admission(viewer: User, group: Group): Act {
  const isApproved = group.approvals.of(viewer);
  const firstAt = isApproved.firstSetAt(Boolean);
  const newAt = isApproved.latest ? isApproved.latestAt : firstAt;
  return { holds: (window) => any(isApproved.isSet(window), MAYBE), firstAt, newAt };
}

const commentsBy = (user: User, post: Post) => post.comments.filter(({ actor }) => actor === user);

const mentioning = (user: User) => (text: string) => hasWord(text, `@${user.handle}`);

const act = (actor: User, holds: Act['holds'], firstAt: number): Act => ({
  actor,
  holds,
  firstAt,
  newAt: firstAt,
});

const fromRegister = (actor: User, register: Register<boolean>) =>
  act(actor, (window) => register.isSet(window), register.firstSetAt(Boolean));
