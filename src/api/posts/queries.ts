import { Arg, Ctx, ID, Query, Resolver } from 'type-graphql';
import type { Post } from '../../posts/post.js';
import { andThen, type MaybeAsync } from '../../runtime/maybe-async.js';
import type { Context } from '../context.js';
import { readPostId } from '../ids.js';
import { PostType } from './types.js';

@Resolver()
export class PostQueries {
  @Query(() => PostType, { nullable: true })
  post(@Arg('id', () => ID) id: string, @Ctx() context: Context) {
    return visiblePost(context, readPostId(id, 'id'));
  }
}

export function visiblePost(context: Context, id: number): MaybeAsync<Post | null> {
  return andThen(context.viewer(), (viewer) => context.services.posts.visible(viewer, id));
}
