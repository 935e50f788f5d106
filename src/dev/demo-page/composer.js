import { request } from './api.js';
import { shortNameOf } from './dom.js';

const CREATE_POST = `mutation ($input: CreatePostInput!) {
  createPost(input: $input) { post { replyTo { id likeCount repostCount replyCount } } }
}`;

export class Composer {
  #replyToId = null;
  /** One key for one draft, so that pressing Post twice posts once. */
  #idempotencyKey;

  constructor(form, user, onCounts) {
    this.text = form.querySelector('textarea');
    this.replying = form.querySelector('.replying');
    this.replying.onclick = () => this.replyTo(null);
    this.text.oninput = () => (this.#idempotencyKey = undefined);
    this.text.onkeydown = (event) => {
      if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      form.requestSubmit();
    };
    form.onsubmit = async (event) => {
      event.preventDefault();
      const idempotencyKey = (this.#idempotencyKey ??= crypto.randomUUID());
      const input = { text: this.text.value, replyToId: this.#replyToId, idempotencyKey };
      const { post } = await request(user, CREATE_POST, { input });
      if (post.replyTo) onCounts(post.replyTo);
      if (this.#idempotencyKey !== idempotencyKey) return;
      form.reset();
      this.replyTo(null);
    };
  }

  replyTo(post) {
    this.#replyToId = post?.id ?? null;
    this.#idempotencyKey = undefined;
    this.replying.hidden = !post;
    this.replying.textContent = post ? `Replying to ${shortNameOf(post.author)} · cancel` : '';
    if (post) this.text.focus();
  }
}
