// Users' words reach the page only as text nodes.

export const fromTemplate = (id) => document.getElementById(id).content.firstElementChild.cloneNode(true);

export function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

export function icon(name) {
  const [svg, use] = ['svg', 'use'].map((tag) => document.createElementNS('http://www.w3.org/2000/svg', tag));
  use.setAttribute('href', `#${name}`);
  svg.classList.add('icon');
  svg.append(use);
  return svg;
}

export const nameOf = ({ name, handle }) => name || handle;
export const shortNameOf = (user) => nameOf(user).replace(/ \(demo\)$/, '');
export const plural = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** Sets the demo users' colours well apart. */
const HUE_STEP = 284;

const hashOf = (text) => [...text].reduce((hash, letter) => (hash * 31 + letter.codePointAt(0)) % 9973, 7);

export function paintAvatar(node, user) {
  node.textContent = [...nameOf(user)][0].toUpperCase();
  node.style.setProperty('--hue', (hashOf(user.handle) * HUE_STEP) % 360);
  return node;
}

const LIGHTS = ['dawn', 'noon', 'dusk', 'moonlight'];

/** A drawing that stands for a post's media, which the page never fetches. */
export function scenery({ text, kind }) {
  const hash = hashOf(text);
  const layers = ['sun', 'far', 'near', 'water'].map((layer) => element('i', layer));
  const node = element('div', 'scenery', ...layers, kind === 'VIDEO' ? icon('play') : '');
  node.dataset.light = LIGHTS.find((light) => text.includes(light)) ?? LIGHTS[hash % LIGHTS.length];
  node.style.setProperty('--shift', `${15 + (hash % 70)}%`);
  node.ariaHidden = 'true';
  return node;
}

const UNITS = Object.entries({ d: 86_400_000, h: 3_600_000, m: 60_000 });

export function showAge(time) {
  const ageMs = Date.now() - Date.parse(time.dateTime);
  const [unit, unitMs] = UNITS.find(([, ms]) => ageMs >= ms) ?? [];
  time.textContent = unit ? Math.floor(ageMs / unitMs) + unit : 'now';
}
