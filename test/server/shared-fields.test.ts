import { expect, test } from 'vitest';
import { freshetForTest } from '../support/freshet.js';
import { bearer, startToyServer } from './toy-server.js';

test('a field without a resolver is shared between viewers only if it is declared so', async () => {
  const server = await startToyServer();
  const { schema } = server.api;
  const thing = schema.getType('Thing');
  thing.extensions = { hasMemo: true };
  thing.getFields().id.extensions = { isShared: true };
  let reads = 0;
  // graphql-js calls a method in place of a resolver, and gives it the context.
  const cached = { id: () => ++reads, fault: (_, { caller }) => `for ${caller.subject}` };
  schema.getQueryType().getFields().required.resolve = () => cached;

  for (const name of ['ada', 'grace', 'mary']) {
    const { body } = await server.post({ query: '{ required { id fault } }' }, await bearer(name));
    // Nothing is kept of the first time.
    expect(body.data.required).toEqual({ id: name === 'ada' ? 1 : 2, fault: `for ${name}` });
  }
});

async function textsKeptOf(freshet) {
  const [row] = await freshet.sql('SELECT id FROM posts');
  const texts = [];
  const { memo } = await freshet.app.services.posts.get(Number(row.id));
  for (let kept = memo; kept; kept = kept.earlier) texts.unshift(kept.text);
  return texts;
}

test('a cached post keeps the JSON of its own fields and its author for each document, and of no viewer field', async () => {
  const freshet = await freshetForTest();
  const [ada] = await freshet.users('ada');
  const id = await ada.post('Hello', { media: [{ url: 'https://a.example/1' }] });
  for (const fields of ['text media { url } viewerLiked author { handle } likeCount', 'likeCount text']) {
    await ada.run(`{ post(id: "${id}") { ${fields} } }`);
  }
  expect((await textsKeptOf(freshet)).slice(-3)).toEqual([
    '{"text":"Hello","media":[{"url":"https://a.example/1"}]',
    ',"author":{"handle":"ada"},"likeCount":0',
    '{"likeCount":0,"text":"Hello"',
  ]);
});

test.each([
  [10, 6],
  [700, 2],
])('of a text of %i characters under many names, it keeps the latest %i', async (length, count) => {
  const freshet = await freshetForTest();
  const [ada] = await freshet.users('ada');
  const text = 'x'.repeat(length);
  const id = await ada.post(text);
  const names = [...'abcdefgh'];
  for (const name of names) await ada.run(`{ post(id: "${id}") { ${name}: text } }`);
  expect(await textsKeptOf(freshet)).toEqual(names.slice(-count).map((name) => `{"${name}":"${text}"`));
});
