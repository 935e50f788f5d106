import type { Viewer } from '../graph/viewer.js';
import { IDS_PER_DAY } from '../log/events.js';
import type { Post } from '../posts/post.js';
import type { Wave } from '../posts/waves.js';
import { includes } from '../runtime/sorted.js';

/** A post that exists, with all that the rule needs to know about it. The same for every viewer. */
export interface Subject {
  post: Post;
  /** A deleted account is followed by nobody, even while its follows wait to be erased. */
  isParentAuthorDeleted: boolean;
  /** May be left empty where only the post's own entry is judged. */
  wave: Wave;
}

/** A post, whose id is the entry's, or a repost. */
export interface Entry {
  id: number;
  actorId: number;
  subject: Subject;
}

export type Verdict =
  | 'shown'
  | 'undone'
  | 'blocked'
  | 'notFollowed'
  | 'actorMuted'
  | 'authorMuted'
  | 'authorPrivate'
  | 'replyToStranger'
  | 'repeat';

/** A repost is a repeat if the post was already eligible within this span before it. */
export const REPEAT_SPAN_IDS = 7 * IDS_PER_DAY;

export const isRepost = (entry: Entry) => entry.id !== entry.subject.post.id;

export const ownEntry = (subject: Subject): Entry => ({
  id: subject.post.id,
  actorId: subject.post.authorId,
  subject,
});

/** The timeline rule. Pages, replay, live events, unread counts and explanations all ask this. */
export function judge(viewer: Viewer, entry: Entry): Verdict {
  const verdict = eligibility(viewer, entry);
  return verdict === 'shown' && isRepost(entry) && isRepeat(viewer, entry) ? 'repeat' : verdict;
}

export const isShown = (viewer: Viewer, entry: Entry) => judge(viewer, entry) === 'shown';

/** The reposts of a wave that the viewer's sources made, in no order. It walks the smaller of the two. */
export function* repostsBySources(viewer: Viewer, wave: Wave): Generator<{ id: number; actorId: number }> {
  if (wave.size <= viewer.sourceIds.length) {
    for (const [actorId, id] of wave) if (includes(viewer.sourceIds, actorId)) yield { id, actorId };
  } else {
    for (const actorId of viewer.sourceIds) {
      const id = wave.get(actorId);
      if (id) yield { id, actorId };
    }
  }
}

/** The post's own entry and then, oldest first, every repost that could bring it to the viewer. */
export function entriesOf(viewer: Viewer, subject: Subject): Entry[] {
  const reposts = Array.from(repostsBySources(viewer, subject.wave), (repost) => ({ ...repost, subject }));
  return [ownEntry(subject), ...reposts.sort((a, b) => a.id - b.id)];
}

function eligibility(viewer: Viewer, entry: Entry): Verdict {
  const { actorId, subject } = entry;
  const { author, replyToAuthorId } = subject.post;
  if (isRepost(entry) && subject.wave.get(actorId) !== entry.id) return 'undone';
  // A block ends follows, so one between the viewer and a reposter needs no test of its own.
  if (viewer.hasBlockWith(author.id)) return 'blocked';
  if (!viewer.isOrFollows(actorId)) return 'notFollowed';
  if (viewer.mutes(author.id)) return 'authorMuted';
  if (viewer.mutes(actorId)) return 'actorMuted';
  if (author.isPrivate && !viewer.isOrFollows(author.id)) return 'authorPrivate';
  if (replyToAuthorId === null || isRepost(entry) || actorId === viewer.id) return 'shown';
  return !subject.isParentAuthorDeleted && viewer.isOrFollows(replyToAuthorId) ? 'shown' : 'replyToStranger';
}

/** For an eligible repost. Any other repost of that post by one of the viewer's sources is eligible too. */
function isRepeat(viewer: Viewer, { id, subject }: Entry): boolean {
  const isJustBefore = (otherId: number) => otherId < id && id - otherId <= REPEAT_SPAN_IDS;
  if (isJustBefore(subject.post.id) && eligibility(viewer, ownEntry(subject)) === 'shown') return true;
  for (const other of repostsBySources(viewer, subject.wave)) if (isJustBefore(other.id)) return true;
  return false;
}
