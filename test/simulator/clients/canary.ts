import * as Op from '../../generated/operations.js';
import { tick } from '../model/time.js';
import type { Node } from '../system/fleet.js';
import { until } from '../system/until.js';
import { tokenFor } from './accounts.js';
import type { Gateway } from './gateway.js';

/**
 * An author and a fan who show whether the service works, as an operator's monitor would. The author is
 * private and the model knows neither, so no other client meets them or their posts.
 */
export class Canary {
  readonly #author = { token: '' };
  readonly #fan = { token: '' };

  constructor(private readonly gateway: Gateway) {}

  async signUp() {
    const join = async (caller: { token: string }, handle: string) => {
      caller.token = await tokenFor(handle);
      const input = { externalId: handle, handle, isPrivate: true };
      return (await this.gateway.run(caller, Op.SimUpsertUserDocument, { input })).data.upsertUser.user.id;
    };
    const [authorId, fanId] = await Promise.all([join(this.#author, 'canary'), join(this.#fan, 'fan')]);
    await this.gateway.run(this.#fan, Op.SimFollowDocument, { userId: authorId });
    await this.gateway.run(this.#author, Op.SimApproveFollowerDocument, { userId: fanId });
  }

  /** Sends this node new posts, each once, until it acknowledges one. */
  untilWrites(node: Node) {
    const post = () => this.gateway.tryOnce(this.#author, [Op.SimCreatePostDocument, this.#newPost()], node);
    return until(post, 100);
  }

  /**
   * Gives a new post's id once it is liked, and the workers have counted the like and told the author. The fan
   * is on another node if there is one, since a node counts its own likes at once. It tells `reach` of each step.
   */
  async postAndLike([home, away]: Node[], reach?: (step: string) => void) {
    const { gateway } = this;
    const created = await gateway.run(this.#author, Op.SimCreatePostDocument, this.#newPost(), home);
    const { id } = created.data.createPost.timelineEdge!.node.post;
    reach?.('posted');
    await gateway.run(this.#fan, Op.SimLikeDocument, { postId: id }, away);
    reach?.('liked');
    await until(async () => {
      const { post } = (await gateway.run(this.#author, Op.SimPostStateDocument, { id }, home)).data;
      const { data } = await gateway.run(this.#author, Op.SimNotificationsDocument, { first: 1 });
      const [isCounted, isTold] = [post?.likeCount === 1, data.notifications?.edges[0]?.node.post?.id === id];
      if (isCounted) reach?.('counted');
      if (isTold) reach?.('notified');
      return isCounted && isTold;
    }, 250);
    return id;
  }

  #newPost() {
    return { input: { text: 'chirp', idempotencyKey: `chirp ${tick()}` } };
  }
}
