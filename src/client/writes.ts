import { COUNT_FIELDS, type Counts } from './counts.js';
import type { Fields } from './entities.js';
import { FreshetError, isTransient } from './errors.js';
import { guessReaction, guessRepost, withFollow } from './guesses.js';
import type { Variables } from './socket.js';
import type { Guess } from './store.js';
import type { PostInput } from './types.js';
import type { Shared } from './watcher.js';

/** After this, the same words are a new post and not another try at one that got no answer. */
const RETRY_WINDOW_MS = 10 * 60_000;

const POST = `post { viewerReposted ${COUNT_FIELDS} }`;
const onPost = (verb: string) => `mutation ($postId: ID!) { result: ${verb}(postId: $postId) { ${POST} } }`;
const onReaction = (verb: string) =>
  `mutation ($postId: ID!, $reaction: String!) { result: ${verb}(postId: $postId, reaction: $reaction) { ${POST} } }`;
const onUser = (verb: string) =>
  `mutation ($userId: ID!) { result: ${verb}(userId: $userId) { user { viewerFollows viewerRequested } } }`;
const CREATE_POST = 'mutation ($input: CreatePostInput!) { createPost(input: $input) { post { id } } }';
const DELETE_POST = 'mutation ($postId: ID!) { deletePost(id: $postId) { deletedId } }';

/** It only has to differ from the user's other keys. React Native and pages on plain HTTP have no `crypto.randomUUID`. */
export const newIdempotencyKey = () =>
  [Date.now(), Math.random(), Math.random()].map((n) => n.toString(36)).join();

/** The viewer's writes. Each shows at once, is sent again if its answer is lost, and is taken back if it fails. */
export class Writes {
  /** The last write for each post or user. The next waits for it, so that a quick like and unlike keep their order. */
  readonly #queues = new Map<string, Promise<unknown>>();
  /** The last post that may have been made though no answer came. */
  #unanswered: { draft: string; idempotencyKey: string; untilMs: number } | undefined;

  constructor(private readonly shared: Shared) {}

  like = (postId: string, isOn = true) =>
    this.#onPost(onPost(isOn ? 'like' : 'unlike'), { postId }, guessReaction('like', isOn));

  // An operator may allow `like` and not `react`.
  react = (postId: string, reaction: string, isOn = true) =>
    reaction === 'like'
      ? this.like(postId, isOn)
      : this.#onPost(
          onReaction(isOn ? 'react' : 'unreact'),
          { postId, reaction },
          guessReaction(reaction, isOn),
        );

  repost = (postId: string, isOn = true) =>
    this.#onPost(onPost(isOn ? 'repost' : 'undoRepost'), { postId }, guessRepost(isOn));

  follow = (userId: string, isOn = true) =>
    this.#guessing({ id: userId, apply: (user) => withFollow(user, isOn) }, async () => {
      const { result } = await this.#send<{ result: { user: Fields } }>(
        onUser(isOn ? 'follow' : 'unfollow'),
        { userId },
      );
      this.shared.store.relations.set(userId, result.user);
      this.shared.store.invalidate();
    });

  deletePost = (postId: string) =>
    this.#guessing({ id: postId, apply: () => null }, async () => {
      await this.#send(DELETE_POST, { postId }).catch((error) => {
        // It is gone either way, perhaps by a try whose answer was lost.
        if (!(error instanceof FreshetError && error.code === 'NOT_FOUND')) throw error;
      });
      this.shared.store.counts.set(postId, null);
      this.shared.store.invalidate();
    });

  createPost = async (input: PostInput): Promise<string> => {
    if (typeof input !== 'object') throw new TypeError('createPost takes an object, such as { text }.');
    const draft = JSON.stringify(input);
    const last = this.#unanswered;
    const isRetry = last?.draft === draft && Date.now() < last.untilMs;
    if (isRetry) this.#unanswered = undefined;
    const idempotencyKey = input.idempotencyKey ?? (isRetry ? last.idempotencyKey : newIdempotencyKey());
    try {
      const { createPost } = await this.#send<{ createPost: { post: { id: string } } }>(CREATE_POST, {
        input: { ...input, idempotencyKey },
      });
      this.shared.store.invalidate();
      return createPost.post.id;
    } catch (error) {
      // If the user presses Post again, it must not be made twice.
      if (error instanceof FreshetError && isTransient(error)) {
        this.#unanswered = { draft, idempotencyKey, untilMs: Date.now() + RETRY_WINDOW_MS };
      }
      throw error;
    }
  };

  #onPost(mutation: string, variables: Variables & { postId: string }, apply: Guess['apply']): Promise<void> {
    const { counts, relations } = this.shared.store;
    const { postId } = variables;
    return this.#guessing({ id: postId, apply }, async () => {
      const { post } = (await this.#send<{ result: { post: Counts | null } }>(mutation, variables)).result;
      if (!post) return counts.set(postId, null);
      const { viewerReposted, ...others } = post;
      counts.set(postId, others);
      relations.set(postId, { viewerReposted });
    });
  }

  #guessing(guess: Guess, write: () => Promise<void>): Promise<void> {
    const dropGuess = this.shared.store.guess(guess);
    const earlier = this.#queues.get(guess.id) ?? Promise.resolve();
    const done = earlier.then(write, write).finally(() => {
      if (this.#queues.get(guess.id) === done) this.#queues.delete(guess.id);
      dropGuess();
    });
    this.#queues.set(guess.id, done);
    return done;
  }

  #send<Data>(mutation: string, variables: Variables): Promise<Data> {
    return this.shared.connection.request<Data>(mutation, variables, true);
  }
}
