import type { Context } from '../context.js';
import { readPostId } from '../ids.js';
import { visiblePost } from './queries.js';
import type { PostPayload } from './types.js';

/** Commits something that the caller does to a post, such as a like, and gives the post if they may see it then. */
export async function actOnPost(
  context: Context,
  postId: string,
  write: (actorId: number, postId: number) => Promise<void>,
): Promise<PostPayload> {
  const me = await context.requireUser();
  const id = readPostId(postId);
  await context.commit(write(me.id, id));
  return { post: await visiblePost(context, id) };
}
