import {
  defaultFieldResolver,
  getNullableType,
  isAbstractType,
  isObjectType,
  type GraphQLSchema,
} from 'graphql';

/**
 * TypeGraphQL makes every `resolveType` async, and compiled code cannot wait for one. So a field that returns
 * an interface finds its value's type before it returns, and `resolveType` only recalls it. No result changes.
 */
export function resolveTypesEarly(schema: GraphQLSchema): void {
  const types = Object.values(schema.getTypeMap());
  const fields = types.filter(isObjectType).flatMap((type) => Object.values(type.getFields()));
  for (const type of types.filter(isAbstractType)) {
    const { resolveType } = type;
    if (!resolveType) continue;
    const typeNames = new WeakMap<object, string | undefined>();
    type.resolveType = (value: object, ...rest) => typeNames.get(value) ?? resolveType(value, ...rest);

    for (const field of fields.filter((field) => getNullableType(field.type) === type)) {
      const { resolve = defaultFieldResolver } = field;
      field.resolve = async (source, args, context, info) => {
        const value = await resolve(source, args, context, info);
        if (typeof value === 'object' && value !== null && !typeNames.has(value)) {
          typeNames.set(value, await resolveType(value, context, info, type));
        }
        return value;
      };
    }
  }
}
