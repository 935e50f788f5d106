import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

/** The browser bundles that GraphiQL's page loads, and where each lies within node_modules. */
export const VENDOR_FILES: Record<string, string> = {
  'react.js': 'react/umd/react.production.min.js',
  'react-dom.js': 'react-dom/umd/react-dom.production.min.js',
  'graphiql.js': 'graphiql/graphiql.min.js',
  'graphiql.css': 'graphiql/graphiql.min.css',
  'graphql-ws.js': 'graphql-ws/umd/graphql-ws.min.js',
};

/** Shipped beside the bundles. */
export const VENDOR_LICENSES = {
  'react.LICENSE': 'react/LICENSE',
  'graphiql.LICENSE': 'graphiql/LICENSE',
  'graphql-ws.LICENSE': 'graphql-ws/LICENSE.md',
};

/** Looks a file up as Node would, but past `exports`, which hides these packages' bundles. */
export function installedPathOf(file: string): string {
  const folders = createRequire(import.meta.url).resolve.paths(file) ?? [];
  const path = folders.map((folder) => join(folder, file)).find((candidate) => existsSync(candidate));
  if (!path) throw new Error(`node_modules lacks ${file}. Run \`npm ci\`.`);
  return path;
}
