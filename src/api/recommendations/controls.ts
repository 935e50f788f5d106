import { Arg, Ctx, Float, ID, Mutation, Resolver } from 'type-graphql';
import { MAX_WEIGHT, setRecommendable, setWeight } from '../../recommendations/controls.js';
import type { Context } from '../context.js';
import { readPostId, readUserId } from '../ids.js';
import { visiblePost } from '../posts/queries.js';
import { PostPayload } from '../posts/types.js';
import { existingUser } from '../users/mutations.js';
import { UserPayload } from '../users/types.js';

@Resolver()
export class RecommendationControls {
  @Mutation(() => PostPayload, {
    description: `For an admin. 1 is neutral, up to ${MAX_WEIGHT} promotes, and 0 takes the post out of recommendations.`,
  })
  async setRecommendationWeight(
    @Arg('postId', () => ID) postId: string,
    @Arg('weight', () => Float) weight: number,
    @Ctx() context: Context,
  ): Promise<PostPayload> {
    context.requireAdmin();
    const id = readPostId(postId);
    await context.commit(setWeight(context.services.log, id, weight));
    return { post: await visiblePost(context, id) };
  }

  @Mutation(() => UserPayload, {
    description: "For an admin. False takes all of a user's posts out of recommendations.",
  })
  async setUserRecommendable(
    @Arg('userId', () => ID) userId: string,
    @Arg('recommendable', () => Boolean) isOn: boolean,
    @Ctx() context: Context,
  ): Promise<UserPayload> {
    context.requireAdmin();
    const id = readUserId(userId);
    await context.commit(setRecommendable(context.services.log, id, isOn));
    return { user: await existingUser(context, id) };
  }
}
