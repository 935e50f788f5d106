import { readFile } from 'node:fs/promises';
import { buildSchema, findBreakingChanges } from 'graphql';
import { expect, test } from 'vitest';
import { createSchema } from '../../src/api/schema.js';

// released-schema.graphql is a copy of schema.graphql as it was last released. It only ever grows.
test.each(['released-schema.graphql', '../../schema.graphql'])(
  'nothing that %s offers is broken',
  async (file) => {
    const promised = buildSchema(await readFile(new URL(file, import.meta.url), 'utf8'));
    expect(findBreakingChanges(promised, createSchema())).toEqual([]);
  },
);
