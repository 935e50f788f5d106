# Typed operations for the tests. `npm run codegen` first prints schema.graphql from the TypeGraphQL classes.
schema: schema.graphql
documents: test/operations/*.graphql
generates:
  test/generated/operations.ts:
    plugins:
      - typescript-operations
      - typed-document-node
    config:
      useTypeImports: true
      scalars:
        DateTime: string
        JSON: unknown
