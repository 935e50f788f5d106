import type { Viewer } from '../graph/viewer.js';
import { entriesOf, isRepost, judge, type Subject, type Verdict } from './rule.js';

export interface Explanation {
  visible: boolean;
  reason: string;
}

const REASONS: Record<Exclude<Verdict, 'shown'>, string> = {
  undone: 'The repost was undone.',
  blocked: "A block stands between the user and the post's author.",
  notFollowed: "The user follows neither the post's author nor anyone who reposted it.",
  actorMuted: 'The user has muted everyone they follow who reposted it.',
  authorMuted: "The user has muted the post's author.",
  authorPrivate: "The post's author is private, and the user does not follow them.",
  replyToStranger: 'It is a reply to someone whom the user does not follow.',
  repeat: 'It was already shown within the 7 days before the repost.',
};

/** Why a post is, or is not, in the viewer's timeline. */
export function explain(viewer: Viewer, subject: Subject | null): Explanation {
  if (!subject) return { visible: false, reason: 'The post is deleted, or never existed.' };

  const byMuted = viewer.relations.muted.flatMap((actorId) => {
    const id = subject.wave.get(actorId);
    return id ? [{ id, actorId, subject }] : [];
  });
  let obstacle: keyof typeof REASONS = 'notFollowed';
  for (const entry of [...entriesOf(viewer, subject), ...byMuted]) {
    const verdict = judge(viewer, entry);
    if (verdict === 'shown') {
      const who = entry.actorId === viewer.id ? 'The user' : 'Someone whom the user follows';
      return { visible: true, reason: `${who} ${isRepost(entry) ? 'reposted' : 'wrote'} it.` };
    }
    if (obstacle === 'notFollowed') obstacle = verdict;
  }
  return { visible: false, reason: REASONS[obstacle] };
}
