import { assertObjectType, getNamedType, type GraphQLResolveInfo } from 'graphql';
import { collectSubfields } from 'graphql/execution/collectFields.js';

/** Whether the operation selects a field, under any alias, of the object that a resolver is about to give. */
export function isSelected(field: string, info: GraphQLResolveInfo): boolean {
  const type = assertObjectType(getNamedType(info.returnType));
  const selected = collectSubfields(info.schema, info.fragments, info.variableValues, type, info.fieldNodes);
  return [...selected.values()].some(([node]) => node?.name.value === field);
}
