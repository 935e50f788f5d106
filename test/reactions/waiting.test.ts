import { expect, test } from 'vitest';
import { shareFreshet } from '../support/freshet.js';
import { call } from '../support/mutate.js';
import { numberOf } from '../timeline/crowd.js';

const { freshet, people } = shareFreshet();

const WAITING = `SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'`;

/** Gives the post that a like or an unlike answers with, when it had to wait while something else happened. */
async function answerAfter(person, verb, postId, meanwhile) {
  const holder = await freshet.app.services.postgres.pool.connect();
  await holder.query(
    `BEGIN; SELECT pg_advisory_xact_lock(freshet.lock_key('likes'), ${numberOf(person.id)})`,
  );
  const answer = call(person, verb, { postId }, 'post { text }');
  try {
    await expect.poll(() => freshet.sql(WAITING)).toHaveLength(1);
    await meanwhile();
  } finally {
    await holder.query('COMMIT');
    holder.release();
  }
  return (await answer).post;
}

test('a like gives a post that was opened to the user while it waited', async () => {
  const [author, fan] = await people(2);
  const id = await author.post('for followers', { visibility: 'FOLLOWERS' });
  expect(await fan.run(`{ post(id: "${id}") { id } }`)).toEqual({ post: null });
  const follow = () => call(fan, 'follow', { userId: author.id }, '__typename');
  expect(await answerAfter(fan, 'like', id, follow)).toEqual({ text: 'for followers' });
});

test('an unlike does not give a post that was closed to the user while it waited', async () => {
  const [author, fan] = await people(2);
  const id = await author.post('for all');
  await fan.like(id);
  const post = await answerAfter(fan, 'unlike', id, async () => {
    await call(author, 'block', { userId: fan.id }, '__typename');
    await call(author, 'editPost', { id, input: { text: 'not for the fan' } }, '__typename');
  });
  expect(post).toBeNull();
});
