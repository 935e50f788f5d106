// The ceiling: Mercurius with JIT. Each reader's page is ready in memory, and never changes.
import type { AddressInfo } from 'node:net';
import Fastify from 'fastify';
import mercurius from 'mercurius';
import pg from 'pg';
import { verify } from './tokens.js';

const schema = `
  type Query { timeline(first: Int!): Connection! }
  type Connection { edges: [Edge!]!, pageInfo: PageInfo! }
  type PageInfo { hasNextPage: Boolean!, endCursor: String }
  type Edge { node: Item! }
  type Item { id: ID!, post: Post! }
  type Post {
    id: ID!, text: String!, createdAt: String!, likeCount: Int!, repostCount: Int!, replyCount: Int!, author: User!
  }
  type User { id: ID!, handle: String!, name: String, avatarUrl: String }`;

const PAGES = `
  SELECT reader, coalesce((
    SELECT json_agg(json_build_object('node', json_build_object('id', 'item_' || p.id, 'post', json_build_object(
      'id', 'post_' || p.id, 'text', text,
      'createdAt', to_char(p.created_at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"'),
      'likeCount', coalesce(likes, 0), 'repostCount', coalesce(reposts, 0), 'replyCount', coalesce(replies, 0),
      'author', json_build_object('id', 'user_' || u.id, 'handle', handle, 'name', name, 'avatarUrl', avatar_url)
    ))) ORDER BY p.id DESC)
    FROM (
      SELECT latest.id FROM (SELECT followee_id FROM follows WHERE follower_id = reader UNION ALL SELECT reader) f,
        LATERAL (SELECT id FROM posts WHERE author_id = followee_id AND deleted_at IS NULL ORDER BY id DESC LIMIT 20) latest
      ORDER BY 1 DESC LIMIT 20
    ) page JOIN posts p USING (id) JOIN users u ON u.id = author_id LEFT JOIN post_counts ON post_id = p.id
  ), '[]') AS edges
  FROM unnest($1::integer[]) reader`;

const client = new pg.Client(process.env.DATABASE_URL);
await client.connect();
const { rows } = await client.query<{ reader: number; edges: { node: { id: string } }[] }>(PAGES, [
  `{${process.env.READERS}}`,
]);
await client.end();
const pages = new Map(
  rows.map(({ reader, edges }) => [
    reader,
    { edges, pageInfo: { hasNextPage: edges.length === 20, endCursor: edges.at(-1)?.node.id } },
  ]),
);

// It remembers the tokens that it has checked, as Freshet does.
const verified = new Map<unknown, Awaited<ReturnType<typeof verify>>>();

const app = Fastify();
await app.register(mercurius, {
  schema,
  jit: 1,
  async context({ headers: { authorization } }) {
    let identity = verified.get(authorization);
    if (!identity || identity.expiresAtMs <= Date.now()) {
      verified.set(authorization, (identity = await verify(authorization)));
    }
    return { userId: identity.userId };
  },
  resolvers: {
    Query: {
      timeline: (_root: unknown, _args: unknown, context: object) =>
        pages.get((context as { userId: number }).userId),
    },
  },
});
await app.listen({ host: '127.0.0.1', port: 0 });
console.log(`listening on ${(app.server.address() as AddressInfo).port}`);
