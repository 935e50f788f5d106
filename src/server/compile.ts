import {
  isEnumType,
  isSpecifiedScalarType,
  Kind,
  OperationTypeNode,
  visit,
  type DirectiveNode,
  type GraphQLSchema,
  type SelectionNode,
  type VariableDefinitionNode,
} from 'graphql';
import { compileQuery, isCompiledQuery, type CompiledQuery } from 'graphql-jit';
import type { Operation } from './documents.js';
import type { Variables } from './variables.js';

// Compiling blocks the process for longer the more there is to compile.
const MAX_SELECTIONS = 500;

/**
 * The variables that `@skip` and `@include` depend on, or undefined for an operation that graphql-jit
 * would not execute exactly as graphql-js does.
 */
export function findConditions(schema: GraphQLSchema, operation: Operation): string[] | undefined {
  const { node, selections } = operation;
  // A compiled mutation would go on to its next field after one has failed.
  if (node.operation === OperationTypeNode.MUTATION || selections > MAX_SELECTIONS) return undefined;
  let isSafe = node.variableDefinitions?.every((variable) => isSimple(schema, variable)) ?? true;
  const conditions = new Set<string>();
  visit(operation.ast, {
    // Compiled code keeps results and variables in ordinary objects.
    Name({ value }) {
      if (value in Object.prototype) isSafe = false;
    },
    // It also misses variables inside the literal of a custom scalar.
    ObjectValue: () => void (isSafe = false),
    ListValue: () => void (isSafe = false),
    Directive(directive) {
      const condition = conditionOf(directive);
      if (condition?.kind === Kind.VARIABLE) conditions.add(condition.name.value);
    },
  });
  return isSafe ? [...conditions] : undefined;
}

/**
 * Compiles an operation for these values of its conditions. They are applied here because graphql-jit
 * mixes up the conditions of a fragment that is spread more than once.
 */
export function compile(
  schema: GraphQLSchema,
  operation: Operation,
  coerced: Variables,
): CompiledQuery | undefined {
  const excludes = (directive: DirectiveNode) => {
    const condition = conditionOf(directive);
    if (!condition) return false;
    const holds =
      condition.kind === Kind.VARIABLE
        ? coerced[condition.name.value]
        : condition.kind === Kind.BOOLEAN && condition.value;
    return holds === (directive.name.value === 'skip');
  };
  const prune = ({ directives }: SelectionNode) => (directives?.some(excludes) ? null : undefined);
  const pruned = visit(operation.ast, {
    Field: prune,
    FragmentSpread: prune,
    InlineFragment: prune,
    Directive: () => null,
  });
  const compiled = compileQuery(schema, pruned, operation.node.name?.value);
  return isCompiledQuery(compiled) ? compiled : undefined;
}

/** graphql-jit coerces lists, input objects and the defaults of required variables in its own way. */
function isSimple(schema: GraphQLSchema, { type, defaultValue }: VariableDefinitionNode): boolean {
  const inner = type.kind === Kind.NON_NULL_TYPE && !defaultValue ? type.type : type;
  const named = inner.kind === Kind.NAMED_TYPE && schema.getType(inner.name.value);
  return !!named && (isSpecifiedScalarType(named) || isEnumType(named));
}

function conditionOf({ name, arguments: args }: DirectiveNode) {
  return name.value === 'skip' || name.value === 'include' ? args?.[0]?.value : undefined;
}
