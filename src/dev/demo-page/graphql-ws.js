// The import map sends `graphql-ws` here, since its browser bundle is a script and not a module.
export const { createClient } = window.graphqlWs;
