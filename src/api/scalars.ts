import { GraphQLScalarType } from 'graphql';
import { GraphQLDateTime, GraphQLJSON } from 'graphql-scalars';

export const DateTime = new GraphQLScalarType({
  ...GraphQLDateTime.toConfig(),
  description: 'An instant in UTC, such as 2030-01-31T12:00:00.000Z.',
  // Cached posts hold their dates already formatted.
  serialize: (value) => (value instanceof Date ? value.toISOString() : value),
});

export const Json = new GraphQLScalarType({ ...GraphQLJSON.toConfig(), description: 'Any JSON value.' });
