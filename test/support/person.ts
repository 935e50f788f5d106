import * as Op from '../generated/operations.js';
import { Client } from './client.js';

/** A signed-in user, with shorthands for what tests do most. */
export class Person extends Client {
  id = '';
  name = '';

  /** Returns the post's id. */
  async post(text: string, input: Partial<Op.CreatePostMutationVariables['input']> = {}) {
    return (await this.run(Op.CreatePostDocument, { input: { text, ...input } })).createPost.post.id;
  }

  /** Posts in order, and returns the ids. */
  async postAll(...texts: string[]) {
    const ids: string[] = [];
    for (const text of texts) ids.push(await this.post(text));
    return ids;
  }

  async follow(...others: { id: string }[]) {
    for (const { id } of others) await this.run(Op.FollowDocument, { userId: id });
  }

  unfollow = ({ id }) => this.run(Op.UnfollowDocument, { userId: id });
  approve = ({ id }) => this.run(Op.ApproveFollowerDocument, { userId: id });
  removeFollower = ({ id }) => this.run(Op.RemoveFollowerDocument, { userId: id });
  block = ({ id }) => this.run(Op.BlockDocument, { userId: id });
  unblock = ({ id }) => this.run(Op.UnblockDocument, { userId: id });
  mute = ({ id }) => this.run(Op.MuteDocument, { userId: id });
  unmute = ({ id }) => this.run(Op.UnmuteDocument, { userId: id });
  repost = (postId: string) => this.run(Op.RepostDocument, { postId });
  undoRepost = (postId: string) => this.run(Op.UndoRepostDocument, { postId });
  like = (postId: string) => this.run(Op.LikeDocument, { postId });
  unlike = (postId: string) => this.run(Op.UnlikeDocument, { postId });
  edit = (id: string, text: string) => this.run(Op.EditPostDocument, { id, input: { text } });
  deletePost = (id: string) => this.run(Op.DeletePostDocument, { id });
  deleteAccount = () => this.run(Op.DeleteUserDocument, { id: this.id });
  setPrivate = (isPrivate: boolean) =>
    this.run(Op.UpsertUserDocument, { input: { externalId: this.name, isPrivate } });

  async timeline(variables: Op.TimelineQueryVariables = {}) {
    return (await this.run(Op.TimelineDocument, variables)).timeline!;
  }

  /** The whole timeline, a page at a time. */
  async edges(first = 100) {
    let page = await this.timeline({ first });
    const edges = [...page.edges];
    while (page.pageInfo.hasNextPage) {
      page = await this.timeline({ first, after: page.pageInfo.endCursor });
      edges.push(...page.edges);
    }
    return edges;
  }

  /** The whole timeline, as `label` writes it. */
  async read(first = 100) {
    return (await this.edges(first)).map(label);
  }

  /** Subscribes to the timeline, from a cursor or else from now. Nothing that happens afterwards is missed. */
  async watch(after?: string) {
    const { results, errors, close } = this.subscribe(Op.TimelineEventsDocument, {
      after: after ?? (await this.timeline({ first: 0 })).liveCursor,
    });
    const events = () => results.map((result) => result.timelineEvents);
    return { events, labels: () => events().map(eventLabel), errors, close };
  }
}

/** `text`, or `text via handle` for a repost. */
export function label({ node }) {
  return node.repostedBy ? `${node.post.text} via ${node.repostedBy.handle}` : node.post.text;
}

function eventLabel(event) {
  if (event.__typename === 'ItemAdded') return `+ ${label(event.edge)}`;
  if (event.__typename === 'ItemRemoved') return `- ${event.postId}`;
  return event.__typename === 'PostEdited' ? `~ ${event.post.text}` : event.reason;
}
