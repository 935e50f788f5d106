const { GraphiQL, graphqlWs, React, ReactDOM } = window;

const SIGNED_OUT = {
  id: '',
  headers: {},
  tabs: [
    {
      query: `# Without a token, only public profiles and posts
# can be read. To sign in, put this under Headers:
#   { "Authorization": "Bearer <token>" }
query Viewer {
  viewer {
    handle
  }
}
`,
    },
  ],
};

const endpoint = location.origin + location.pathname;
const overHttp = GraphiQL.createFetcher({ url: endpoint, enableIncrementalDelivery: false });

function fetcher(request, { headers = {} } = {}) {
  const operation = operationOf(request);
  const current = { ...request, operationName: operation ? operation.name?.value : request.operationName };
  return operation?.operation === 'subscription'
    ? overSocket(current, headers)
    : overHttp(current, { headers });
}

/** For a moment after a change of tab or text, GraphiQL still names the operation that it showed before. */
function operationOf({ query, operationName }) {
  const { getOperationAST, parse } = GraphiQL.GraphQL;
  try {
    const document = parse(query);
    return getOperationAST(document, operationName) ?? getOperationAST(document);
  } catch {
    // The server explains what is wrong with the text.
    return undefined;
  }
}

/** A socket for each run, since a socket signs in once and the headers may have been edited since. */
function overSocket(request, headers) {
  const [, authorization] = Object.entries(headers).find(([name]) => /^authorization$/i.test(name)) ?? [];
  const client = graphqlWs.createClient({
    url: endpoint.replace(/^http/, 'ws'),
    connectionParams: { authorization },
    // A retry would send the first cursor again, and hide a refused token behind a long wait.
    retryAttempts: 0,
  });
  return {
    subscribe(observer) {
      const unsubscribe = client.subscribe(request, {
        next: (result) => observer.next(result),
        complete: () => observer.complete(),
        error: (error) => observer.error(error instanceof Event ? socketError(error) : error),
      });
      return { unsubscribe };
    },
  };
}

function socketError({ code, reason }) {
  return { message: code ? `The socket closed with ${code} ${reason}` : 'The socket could not connect.' };
}

/** GraphiQL's storage, with no token in it. Its history would keep headers: it gets the session's instead. */
function storageFor(id, headers) {
  const keyOf = (name) => `freshet:${id}:${name}`;
  const ownKeys = () => Object.keys(localStorage).filter((key) => key.startsWith(keyOf('')));
  const withHeaders = (name, json, value) =>
    json && /:(queries|favorites)$/.test(name)
      ? JSON.stringify(JSON.parse(json), (key, stored) => (key === 'headers' ? value : stored))
      : json;
  return {
    getItem(name) {
      // These repeat the active tab. Two windows can leave them out of step, which would add a tab.
      const [, field] = /:(query|variables)$/.exec(name) ?? [];
      if (!field) return withHeaders(name, localStorage.getItem(keyOf(name)), headers);
      const state = JSON.parse(localStorage.getItem(keyOf('graphiql:tabState')));
      return state?.tabs[state.activeTabIndex]?.[field] ?? null;
    },
    setItem: (name, value) => localStorage.setItem(keyOf(name), withHeaders(name, value, null)),
    removeItem: (name) => localStorage.removeItem(keyOf(name)),
    clear: () => ownKeys().forEach((key) => localStorage.removeItem(key)),
    get length() {
      return ownKeys().length;
    },
  };
}

async function loadSession(path) {
  const response = path && (await fetch(path));
  return response?.ok ? response.json() : SIGNED_OUT;
}

const root = document.getElementById('graphiql');
const session = await loadSession(root.dataset.session);
const headers = JSON.stringify(session.headers, null, 2);

ReactDOM.createRoot(root).render(
  React.createElement(GraphiQL, {
    fetcher,
    defaultHeaders: headers,
    defaultTabs: session.tabs.map((tab) => ({ ...tab, headers })),
    defaultEditorToolsVisibility: true,
    shouldPersistHeaders: false,
    storage: storageFor(session.id, headers),
  }),
);
