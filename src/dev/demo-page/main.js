import { demoUsers, showError } from './api.js';
import { fromTemplate, showAge } from './dom.js';
import { ForYou } from './for-you.js';
import { Pane } from './pane.js';

const AGE_INTERVAL_MS = 30_000;

const main = document.querySelector('main');
addEventListener('unhandledrejection', ({ reason }) => showError(reason));
setInterval(() => document.querySelectorAll('time').forEach(showAge), AGE_INTERVAL_MS);

const users = await demoUsers().catch((error) => void showError(error));
const columns = [];

function show(index, column) {
  const old = columns[index];
  columns[index] = column;
  old?.close?.();
  if (old) old.root.replaceWith(column.root);
  else main.append(column.root);
}

function signIn(side, user) {
  const onSwitch = (other) => {
    signIn(side, other);
    if (side === 0) show(2, new ForYou(other));
  };
  // Likes send no timeline event, so the page passes a mutation's counts to both sides.
  const onCounts = (counts) => columns.slice(0, 2).forEach((pane) => pane.showCounts(counts));
  show(side, new Pane(user, users, { onSwitch, onCounts }));
}

if (users?.length === 0) main.append(fromTemplate('no-users'));
else if (users) {
  signIn(0, users[0]);
  signIn(1, users[1] ?? users[0]);
  show(2, new ForYou(users[0]));
}
