import { isObjectType, type GraphQLSchema } from 'graphql';
import { Extensions, Field, type FieldOptions } from 'type-graphql';
import type { Context } from './context.js';

type Resolve<Root> = (root: Root, context: Context) => unknown;

/**
 * A field that a plain function works out. It is for fields without arguments that a page has many of:
 * `@FieldResolver` sorts and converts its parameters on every call, which costs more than these fields do.
 */
export function DirectField<Root>(
  type: Parameters<typeof Field>[0],
  resolve: Resolve<Root>,
  options?: FieldOptions,
): PropertyDecorator {
  return (target, name) => {
    Field(type, options)(target, name);
    Extensions({ resolve })(target, name);
  };
}

export function connectDirectFields(schema: GraphQLSchema): GraphQLSchema {
  for (const type of Object.values(schema.getTypeMap()).filter(isObjectType)) {
    for (const field of Object.values(type.getFields())) {
      const resolve = field.extensions.resolve as Resolve<unknown> | undefined;
      if (resolve) field.resolve = (root, _args, context: Context) => resolve(root, context);
    }
  }
  return schema;
}
