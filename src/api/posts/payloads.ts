import { traced } from '../../runtime/traces.js';
import type { Context } from '../context.js';
import { readPostId } from '../ids.js';
import { visiblePost } from './queries.js';
import type { PostPayload } from './types.js';

/**
 * Commits something outside the log that the caller does to a post, such as a like, and gives the post if they may see
 * it. The barrier has nothing to say of such a write, unless the post was opened to them only while it was under way.
 */
export async function actOnPost(
  context: Context,
  postId: string,
  write: (actorId: number, postId: number) => Promise<void>,
): Promise<PostPayload> {
  const me = await context.requireUser();
  const id = readPostId(postId);
  await traced('write', () => write(me.id, id));
  const post = await visiblePost(context, id);
  if (post) return { post };
  await context.catchUp();
  return { post: await visiblePost(context, id) };
}
