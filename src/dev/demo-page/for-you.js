import { request } from './api.js';
import { element, fromTemplate, icon, nameOf, paintAvatar, plural, scenery, shortNameOf } from './dom.js';

const TAKE = `mutation {
  takeRecommendations(count: 3) { exhausted posts { id text kind likeCount author { handle name } } }
}`;

/** The left user's recommendations. The page counts repeats itself, and filters nothing. */
export class ForYou {
  root = fromTemplate('for-you');
  #shownIds = [];

  constructor(user) {
    this.user = user;
    this.root.querySelector('h2').textContent = `For you, ${shortNameOf(user)}`;
    this.button = this.root.querySelector('button');
    this.button.onclick = () => this.#takeNext();
    this.#takeNext();
  }

  async #takeNext() {
    this.button.disabled = true;
    const { posts, exhausted } = await request(this.user, TAKE).finally(() => (this.button.disabled = false));
    const shown = this.#shownIds.push(...posts.map(({ id }) => id));
    const repeats = plural(shown - new Set(this.#shownIds).size, 'repeat');
    this.root.querySelector('.tally').textContent = `${shown} shown · ${repeats}`;
    this.root.querySelector('.picks').replaceChildren(...posts.map(pick));
    this.root.querySelector('.exhausted').hidden = !exhausted;
  }
}

function pick(post) {
  const credit = element(
    'p',
    'credit',
    paintAvatar(element('span', 'avatar'), post.author),
    element('b', '', nameOf(post.author)),
    ...(post.likeCount > 0 ? [icon('heart'), post.likeCount] : []),
  );
  const picture = post.kind === 'TEXT' ? '' : scenery(post);
  return element('article', 'pick', picture, element('p', 'text', post.text), credit);
}
