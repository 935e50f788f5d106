// Apollo Client against Freshet: paging with relayStylePagination, persisted queries, and live events.
// It posts once as the token's user. With `npm start` running:
//
//   npx tsx examples/apollo-client.ts http://127.0.0.1:4000/graphql TOKEN
//
// http://127.0.0.1:4000/demo/session lists the demo users' tokens.
import { createHash, randomUUID } from 'node:crypto';
import { ApolloClient, ApolloLink, gql, HttpLink, InMemoryCache } from '@apollo/client';
import type { TypedDocumentNode } from '@apollo/client';
import { PersistedQueryLink } from '@apollo/client/link/persisted-queries';
import { GraphQLWsLink } from '@apollo/client/link/subscriptions';
import { relayStylePagination } from '@apollo/client/utilities';
import { createClient } from 'graphql-ws';
import { filter, firstValueFrom } from 'rxjs';
import WebSocket from 'ws';

const [url, token] = process.argv.slice(2);
if (!url || !token) {
  console.error('Usage: apollo-client.ts URL TOKEN');
  process.exit(2);
}

interface Edge {
  cursor: string;
  node: { id: string; sortKey: string; post: { id: string; text: string } };
}
interface Page {
  timeline: { edges: Edge[]; pageInfo: { hasNextPage: boolean; endCursor: string }; liveCursor: string };
}
type TimelineEvent =
  | { __typename: 'ItemAdded'; edge: Edge }
  | { __typename: 'ItemRemoved'; itemId: string }
  | { __typename: 'PostEdited' | 'TimelineReset' };

const ITEM = gql`
  fragment Item on TimelineEdge {
    cursor
    node {
      id
      sortKey
      post {
        id
        text
      }
    }
  }
`;
const TIMELINE: TypedDocumentNode<Page, { after?: string }> = gql`
  query Timeline($after: String) {
    timeline(first: 5, after: $after) {
      edges {
        ...Item
      }
      pageInfo {
        hasNextPage
        endCursor
      }
      liveCursor
    }
  }
  ${ITEM}
`;
const EVENTS: TypedDocumentNode<{ timelineEvents: TimelineEvent }, { after: string }> = gql`
  subscription Events($after: String) {
    timelineEvents(after: $after) {
      ... on ItemAdded {
        edge {
          ...Item
        }
      }
      ... on ItemRemoved {
        itemId
      }
      ... on PostEdited {
        post {
          id
          text
        }
      }
    }
  }
  ${ITEM}
`;
const POST: TypedDocumentNode<{ createPost: { post: { id: string } } }> = gql`
  mutation Post($text: String!, $key: String) {
    createPost(input: { text: $text, idempotencyKey: $key }) {
      post {
        id
      }
    }
  }
`;

const authorization = `Bearer ${token}`;
// A retry by graphql-ws sends the first cursor again. freshet/client resumes from the latest.
const socket = createClient({
  url: url.replace(/^http/, 'ws'),
  connectionParams: { authorization },
  webSocketImpl: WebSocket,
});
const persisted = new PersistedQueryLink({
  sha256: (query) => createHash('sha256').update(query).digest('hex'),
  useGETForHashedQueries: true,
});
const client = new ApolloClient({
  link: ApolloLink.split(
    ({ operationType }) => operationType === 'subscription',
    new GraphQLWsLink(socket),
    persisted.concat(new HttpLink({ uri: url, headers: { authorization } })),
  ),
  cache: new InMemoryCache({ typePolicies: { Query: { fields: { timeline: relayStylePagination() } } } }),
});

const timeline = client.watchQuery({ query: TIMELINE });
const watching = timeline.subscribe(() => undefined);
const cached = () => client.readQuery({ query: TIMELINE })!.timeline;

await client.query({ query: TIMELINE });
for (let pages = 1; pages < 3 && cached().pageInfo.hasNextPage; pages++) {
  await timeline.fetchMore({ variables: { after: cached().pageInfo.endCursor } });
}
console.log(`Loaded ${cached().edges.length} items.`);

/** An edit needs no code: the cache merges the post by its id. */
function apply(event: TimelineEvent) {
  if (event.__typename === 'TimelineReset') return void timeline.refetch();
  const page = cached();
  let { edges } = page;
  if (event.__typename === 'ItemRemoved') {
    edges = edges.filter(({ node }) => node.id !== event.itemId);
  } else if (event.__typename === 'ItemAdded') {
    const { id, sortKey } = event.edge.node;
    const others = edges.filter(({ node }) => node.id !== id);
    const newer = others.filter(({ node }) => node.sortKey > sortKey);
    const older = others.slice(newer.length);
    // One that is older than all that are loaded comes with a later page.
    if (older.length > 0 || !page.pageInfo.hasNextPage) edges = [...newer, event.edge, ...older];
  }
  client.writeQuery({ query: TIMELINE, data: { timeline: { ...page, edges } }, overwrite: true });
}

const events = client
  .subscribe({ query: EVENTS, variables: { after: cached().liveCursor } })
  .subscribe(({ data, error }) => {
    if (error) throw error;
    if (data) apply(data.timelineEvents);
  });

const { data } = await client.mutate({
  mutation: POST,
  variables: { text: 'Hello from Apollo Client.', key: randomUUID() },
});
const hasArrived = () => cached().edges.some(({ node }) => node.post.id === data?.createPost.post.id);
if (!hasArrived()) await firstValueFrom(timeline.pipe(filter(hasArrived)));
for (const { node } of cached().edges) console.log(`- ${node.post.text}`);

events.unsubscribe();
watching.unsubscribe();
client.stop();
await socket.dispose();
