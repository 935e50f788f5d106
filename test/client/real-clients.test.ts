import { execFile } from 'node:child_process';
import { copyFile, mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { freshetForTest } from '../support/freshet.js';

const run = promisify(execFile);

test('the Apollo Client example pages, persists its queries and gets events', async () => {
  const hashesAlone: number[] = [];
  const freshet = await freshetForTest(undefined, {
    extend: (http) =>
      void http.addHook('onResponse', async ({ method, url }, reply) => {
        if (method === 'GET' && url.includes('sha256Hash') && !url.includes('query=')) {
          hashesAlone.push(reply.statusCode);
        }
      }),
  });
  const ann = await freshet.user('ann');
  const texts = Array.from({ length: 12 }, (_, n) => `post ${n}`);
  await ann.postAll(...texts);

  const example = ['--import', 'tsx', 'examples/apollo-client.ts', `${freshet.url}/graphql`, ann.token!];
  const { stdout, stderr } = await run(process.execPath, example, { timeout: 100_000 });
  const lines = ['Hello from Apollo Client.', ...texts.reverse()].map((text) => `- ${text}`);
  expect(stdout.trim().split('\n')).toEqual(['Loaded 12 items.', ...lines]);
  expect(stderr).toBe('');
  // The first is a miss, after which the client sends the text once.
  expect(hashesAlone.slice(1)).toEqual([200, 200]);
});

test('relay-compiler accepts @connection and @refetchable, and the server runs what it writes', async () => {
  const project = await mkdtemp(join(tmpdir(), 'freshet-relay-'));
  onTestFinished(() => rm(project, { recursive: true, force: true }));
  const paged = (name: string, type: string, field: string) => `graphql\`
    fragment app_${field} on ${type} @refetchable(queryName: "${name}")
    @argumentDefinitions(first: { type: "Int", defaultValue: 5 }, after: { type: "String" }) {
      ${field}(first: $first, after: $after) @connection(key: "app_${field}") { edges { node { id } } }
    }\`;`;
  const fragments = [
    ['TimelineQuery', 'Query', 'timeline'],
    ['NotificationsQuery', 'Query', 'notifications'],
    ['RecommendationsQuery', 'Query', 'recommendations'],
    ['FollowersQuery', 'User', 'followers'],
    ['ActivityQuery', 'User', 'activity'],
    ['RepliesQuery', 'Post', 'replies'],
  ] as const;
  await mkdir(join(project, 'src'));
  await writeFile(
    join(project, 'src/app.js'),
    fragments.map(([name, type, field]) => paged(name, type, field)).join('\n'),
  );
  await copyFile('schema.graphql', join(project, 'schema.graphql'));
  const config = { src: 'src', schema: 'schema.graphql', language: 'javascript', eagerEsModules: false };
  await writeFile(join(project, 'relay.config.json'), JSON.stringify(config));
  await run(createRequire(import.meta.url)('relay-compiler'), ['--noWatchman'], { cwd: project });

  const ann = await (await freshetForTest()).user('ann');
  const ids = { Query: undefined, User: ann.id, Post: await ann.post('hello') };
  for (const [name, type, field] of fragments) {
    const { params } = createRequire(import.meta.url)(join(project, `src/__generated__/${name}.graphql.js`));
    const data = (await ann.run(params.text, { id: ids[type] })) as Record<string, object>;
    expect(data.node ?? data).toHaveProperty([field, 'pageInfo', 'hasNextPage'], false);
  }
});

test('freshet/client bundles for a browser with graphql-ws alone', async () => {
  const { metafile } = await build({
    entryPoints: ['src/client/index.ts'],
    bundle: true,
    platform: 'browser',
    write: false,
    metafile: true,
  });
  const [{ inputs }] = Object.values(metafile.outputs);
  expect(
    Object.keys(inputs).filter((file) => !/^src\/client\/|node_modules\/graphql-ws\//.test(file)),
  ).toEqual([]);
});
