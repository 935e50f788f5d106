import type { SimEdgeFragment, SimPostFragment } from '../../generated/operations.js';
import { NO } from '../model/time.js';
import type { View } from '../model/view.js';
import type { Entry, Place, Post } from '../model/world.js';
import type { Report } from '../report.js';

/** Finds the post in the model, and checks that this is the only copy, in a version that was current. */
export function checkPost(report: Report, view: View, shown: SimPostFragment): Post {
  const post = view.world.postWithText(shown.text)!;
  report.require('no phantom', !!post, () => `nobody wrote ${JSON.stringify(shown)}`);
  post.id ??= shown.id;
  report.require('no write doubled', post.id === shown.id, () => `${post} is ${post.id} and ${shown.id}`);
  report.check(
    'text current',
    post.text.during(view.window).includes(shown.text),
    () => `"${shown.text}" of ${post.text}: ${view.explain(post)}`,
  );
  return post;
}

/** Finds the entry in the model, and checks that the rule could have shown it. */
export function checkEdge(report: Report, view: View, { node, cursor }: SimEdgeFragment): Place {
  const post = checkPost(report, view, node.post);
  const known = view.world.items.get(node.id);
  // A user reposts a post again only once the earlier repost's id is known, so one candidate is left.
  const candidates: Entry[] = node.repostedBy
    ? post.reposts.filter(({ actor }) => actor.id === node.repostedBy!.id)
    : [post];
  const entry = candidates.find((candidate) => (known ? candidate === known : !candidate.itemId))!;
  report.require(
    'no write doubled',
    !!entry && (entry.sortKey ?? node.sortKey) === node.sortKey,
    () => `${JSON.stringify(node)} is none of: ${view.explain(post)}`,
  );
  entry.sortKey = node.sortKey;
  view.world.items.set((entry.itemId = node.id), entry);

  report.check('item eligible', view.shows(entry) !== NO, () => view.explain(entry));
  report.check(
    'profile current',
    post.actor.name.during(view.window).includes(node.post.author.name!),
    () => `"${node.post.author.name}" of ${post.actor.name}: ${view.explain(entry)}`,
  );
  return { entry, cursor };
}
