import { request } from './api.js';
import { element, icon, shortNameOf } from './dom.js';

const FIND = 'query ($handle: String) { user(handle: $handle) { id viewerFollows } }';
const toggle = (verb) => `mutation ($id: ID!) { ${verb}(userId: $id) { user { id viewerFollows } } }`;

/** A follow button for each of the other demo users. */
export function showPeople(row, user, users) {
  for (const other of users.filter((candidate) => candidate !== user)) {
    const button = row.appendChild(element('button', 'chip', icon('plus'), shortNameOf(other)));
    const show = ({ id, viewerFollows }) => {
      const verb = viewerFollows ? 'unfollow' : 'follow';
      button.ariaPressed = viewerFollows;
      button.title = `${viewerFollows ? 'Unfollow' : 'Follow'} @${other.handle}`;
      button.firstChild.replaceWith(icon(viewerFollows ? 'check' : 'plus'));
      button.onclick = async () => show((await request(user, toggle(verb), { id })).user);
    };
    request(user, FIND, { handle: other.handle }).then(show);
  }
}
