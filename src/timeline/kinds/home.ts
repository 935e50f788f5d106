import { mayReadGroup } from '../../access/access.js';
import type { Feeds } from '../../feeds/feeds.js';
import { isStoredFeedId } from '../../feeds/ids.js';
import type { Viewer } from '../../graph/viewer.js';
import { andThen } from '../../runtime/maybe-async.js';
import { countUpTo } from '../../runtime/sorted.js';
import type { Entry, Verdict } from '../entry.js';
import { isRepost } from '../rule.js';
import { specOf, type CandidateCache, type TimelineKind, type TimelineSpec } from '../spec.js';

/** The viewer's own entries, those of the users whom they follow, and the posts of the groups and tags that they follow. */
export function homeTimeline(inboxes: CandidateCache, feeds: Feeds): TimelineKind {
  const known = new WeakMap<Viewer, { spec: TimelineSpec; redefinitions: number | undefined }>();
  return (viewer) => {
    const { redefinitions } = feeds;
    const last = known.get(viewer);
    if (last && (last.redefinitions ?? redefinitions) === redefinitions) return last.spec;

    // A follow outlasts its group's closing or deletion, until a worker comes by.
    const { followedFeeds } = viewer.relations;
    const groupIds = followedFeeds.filter(isStoredFeedId);
    return andThen(feeds.getMany(groupIds), (groups) => {
      const closedIds = groupIds.filter((_, index) => !mayReadGroup(viewer, groups[index] ?? null));
      const isSame = last?.spec.watchedFeedIds.length === closedIds.length;
      const spec = isSame ? last.spec : homeSpec(viewer, closedIds, inboxes);
      known.set(viewer, { spec, redefinitions: groupIds.length > 0 ? redefinitions : undefined });
      return spec;
    });
  };
}

function homeSpec(viewer: Viewer, closedGroupIds: number[], cache: CandidateCache): TimelineSpec {
  const { following, muted, followedFeeds } = viewer.relations;
  const heard = muted.length > 0 ? following.filter((id) => !viewer.mutes(id)) : following;
  return specOf({
    key: 'home',
    viewer,
    userIds: heard.toSpliced(countUpTo(heard, viewer.id), 0, viewer.id),
    withheldUserIds: muted.filter((id) => viewer.follows(id)),
    feedIds:
      closedGroupIds.length > 0 ? followedFeeds.filter((id) => !closedGroupIds.includes(id)) : followedFeeds,
    watchedFeedIds: closedGroupIds,
    judge,
    isPersonal: true,
    cache,
  });
}

/** Someone else's reply shows only if the viewer is or follows the user whom it answers. */
function judge(viewer: Viewer, entry: Entry): Verdict {
  if (isRepost(entry)) return viewer.mutesRepostsBy(entry.actorId) ? 'repostsMuted' : 'shown';
  const { replyToAuthorId } = entry.post;
  if (replyToAuthorId === null || entry.actorId === viewer.id) return 'shown';
  return !entry.isParentAuthorDeleted && viewer.isOrFollows(replyToAuthorId) ? 'shown' : 'replyToStranger';
}
