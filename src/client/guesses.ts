// What each write is expected to do, until its answer comes.
import type { Reaction } from './counts.js';
import type { Fields } from './entities.js';

/**
 * Moves the first count that it is given, unless the viewer's flag is already as the write wants it, and stays with
 * that. A later count cannot be judged by its flag, because either may show the write before the other does.
 */
function expectedCount(isOn: boolean) {
  let expected: number | undefined;
  return (count: unknown, wasOn: unknown) => {
    if (typeof count === 'number') expected ??= wasOn === isOn ? count : Math.max(0, count + (isOn ? 1 : -1));
    return expected;
  };
}

/** The server's flags are exact, but its counts can be a second behind them. A count of 0 beside a flag is such a one. */
export function countingOwn(post: Fields): Fields {
  if (post.viewerLiked === true && post.likeCount === 0) post = { ...post, likeCount: 1 };
  return post.viewerReposted === true && post.repostCount === 0 ? { ...post, repostCount: 1 } : post;
}

export function guessReaction(name: string, isOn: boolean): (post: Fields) => Fields {
  const expected = expectedCount(isOn);
  const isLike = name === 'like';
  return (post) => {
    const reactions = (post.reactions ?? []) as Reaction[];
    const listed = reactions.find(({ reaction }) => reaction === name);
    const own = post.reactions ? { count: 0, viewerReacted: false, ...listed } : undefined;
    const count = isLike
      ? expected(post.likeCount ?? own?.count, post.viewerLiked ?? own?.viewerReacted)
      : expected(own?.count, own?.viewerReacted);

    const changed = { reaction: name, count, viewerReacted: isOn };
    const all = listed
      ? reactions.map((other) => (other === listed ? changed : other))
      : [...reactions, changed];
    return {
      ...post,
      ...(own && { reactions: all.filter((reaction) => reaction.count !== 0) }),
      ...(isLike && { viewerLiked: isOn, likeCount: count }),
    };
  };
}

export function guessRepost(isOn: boolean): (post: Fields) => Fields {
  const expected = expectedCount(isOn);
  return (post) => ({
    ...post,
    viewerReposted: isOn,
    repostCount: expected(post.repostCount, post.viewerReposted),
  });
}

/** To follow a private account is to ask. */
export function withFollow(user: Fields, isOn: boolean): Fields {
  const isRequest = isOn && user.isPrivate === true && user.viewerFollows !== true;
  return { ...user, viewerFollows: isOn && !isRequest, viewerRequested: isRequest };
}
