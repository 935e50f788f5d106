import {
  defaultFieldResolver,
  defaultTypeResolver,
  getArgumentValues,
  GraphQLError,
  isAbstractType,
  isEnumType,
  isLeafType,
  isListType,
  isNonNullType,
  Kind,
  TypeNameMetaFieldDef,
  type FieldNode,
  type FragmentDefinitionNode,
  type GraphQLAbstractType,
  type GraphQLLeafType,
  type GraphQLObjectType,
  type GraphQLOutputType,
  type GraphQLResolveInfo,
  type GraphQLSchema,
} from 'graphql';
import { collectFields, collectSubfields } from 'graphql/execution/collectFields.js';
import { getFieldDef } from 'graphql/execution/execute.js';
import type { Operation } from '../documents.js';
import type { Variables } from '../variables.js';
import { FieldError, toError } from './execution.js';
import { withMemo, type Plan } from './memo.js';
import type { Output, Writer } from './output.js';

/** What is the same throughout one compilation. */
interface Compilation {
  schema: GraphQLSchema;
  fragments: Record<string, FragmentDefinitionNode>;
  conditions: Variables;
}

/** Response names and, for each list, a number that says which of `Output.indices` belongs there. */
type PathTemplate = readonly (string | number)[];

/** A place in the answer: a field, or an item of its list. */
interface Slot {
  /** The part of it that is the same in every execution: no path, and only the variables of `@skip` and `@include`. */
  info: GraphQLResolveInfo;
  path: PathTemplate;
}

/** The writer of each top-level field, by its response name. They stand apart because a mutation's run in turn. */
export type CompiledOperation = Map<string, Writer>;

const NO_ARGUMENTS = Object.freeze({});
/** Their bytes need no counting. Every id is one that Freshet made. */
const ASCII_SCALARS = ['ID', 'Int', 'Float', 'Boolean', 'DateTime'];

/**
 * Turns an operation into functions that call its resolvers and write its data as JSON, for these values of
 * the variables in its `@skip` and `@include`. Throws a GraphQLError if a top-level field's is null.
 */
export function compile(
  schema: GraphQLSchema,
  { ast, node, rootType }: Operation,
  conditions: Variables,
): CompiledOperation {
  const definitions = ast.definitions.filter((definition) => definition.kind === Kind.FRAGMENT_DEFINITION);
  const fragments = Object.fromEntries(definitions.map((fragment) => [fragment.name.value, fragment]));
  const selected = collectFields(schema, fragments, conditions, rootType, node.selectionSet);
  return new Map(
    [...selected].map(([name, nodes], index) => [
      name,
      planField({ schema, fragments, conditions }, rootType, nodes, [name], index > 0 ? ',' : '').write,
    ]),
  );
}

/** `before` is the punctuation that precedes the field. The fewer the pieces of an answer, the quicker they are joined. */
function planField(
  compilation: Compilation,
  parentType: GraphQLObjectType,
  nodes: readonly FieldNode[],
  path: PathTemplate,
  before: string,
): Plan {
  const { schema, fragments, conditions } = compilation;
  const [node] = nodes;
  const field = node && getFieldDef(schema, parentType, node);
  if (!field) throw new Error(`Validation let an unknown field of ${parentType.name} through`);

  const info = {
    schema,
    parentType,
    returnType: field.type,
    fieldName: field.name,
    fieldNodes: nodes,
    fragments,
    variableValues: conditions,
  } as GraphQLResolveInfo;
  const label = [before, '"', path.at(-1), '":'].join('');
  const { resolve = defaultFieldResolver } = field;
  const hasArguments = field.args.length > 0;
  const { write, key } = planValue(compilation, field.type, { info, path });
  const isShared = field.extensions.isShared === true || field === TypeNameMetaFieldDef;
  return {
    key: isShared && !hasArguments && key !== undefined ? label + field.name + key : undefined,
    write(source, output) {
      const { context, variables, meter } = output.execution;
      meter.addOutput(label.length, 1, 0);
      output.text += label;
      let value: unknown;
      try {
        const args = hasArguments ? getArgumentValues(field, node, variables) : NO_ARGUMENTS;
        value = resolve(source, args, context, info);
      } catch (error) {
        value = toError(error);
      }
      output.put(value, write);
    },
  };
}

/** Deals with nulls and errors, so that the plans below it meet only values. */
function planValue(compilation: Compilation, type: GraphQLOutputType, slot: Slot): Plan {
  const isRequired = isNonNullType(type);
  const inner = isRequired ? type.ofType : type;
  let plan: Plan;
  if (isListType(inner)) plan = planList(compilation, inner.ofType, slot);
  else if (isLeafType(inner)) plan = planLeaf(inner);
  else if (isAbstractType(inner)) plan = planAbstract(compilation, inner, slot);
  else plan = planObject(compilation, inner, slot);

  const { write, key } = plan;
  const writeRequired = checked(slot, write);
  const writeNullable: Writer = (value, output) => {
    if (value != null) return output.putNullable(value, writeRequired);
    output.execution.meter.addOutput('null'.length, 0, 0);
    output.text += 'null';
  };
  return { key, write: isRequired ? writeRequired : writeNullable };
}

function planList(compilation: Compilation, itemType: GraphQLOutputType, { info, path }: Slot): Plan {
  const depth = path.filter((step) => typeof step === 'number').length;
  const { write, key } = planValue(compilation, itemType, { info, path: [...path, depth] });
  return {
    key,
    write(value, output) {
      if (!Array.isArray(value)) throw new Error('A list is not an array');
      output.execution.meter.addOutput('[]'.length + Math.max(0, value.length - 1), value.length, 0);
      output.text += '[';
      for (let index = 0; index < value.length; index++) {
        if (index > 0) output.text += ',';
        output.indices[depth] = index;
        output.put(value[index], write);
      }
      output.text += ']';
    },
  };
}

function planLeaf(type: GraphQLLeafType): Plan {
  const isAscii = isEnumType(type) || ASCII_SCALARS.includes(type.name);
  return {
    key: '',
    write(value, output) {
      const serialized = type.serialize(value);
      if (serialized == null) throw new Error(`${type.name} gave no value`);
      const json = typeof serialized === 'boolean' ? String(serialized) : JSON.stringify(serialized);
      output.execution.meter.addOutput(isAscii ? json.length : Buffer.byteLength(json), 0, 0);
      output.text += json;
    },
  };
}

function planAbstract(compilation: Compilation, type: GraphQLAbstractType, slot: Slot): Plan {
  const resolveType = type.resolveType ?? defaultTypeResolver;
  // Each is made when it is first needed, or nested interfaces would multiply the work of compiling.
  const plans = new Map<unknown, Plan>();
  function planFor(name: unknown): Plan {
    const found = compilation.schema.getPossibleTypes(type).find((possible) => possible.name === name);
    if (!found) throw new Error(`A value is no ${type.name}`);
    const plan = planObject(compilation, found, slot);
    plans.set(name, plan);
    return plan;
  }
  return {
    key: undefined,
    write(value, output) {
      // TypeGraphQL gives every type's name as a promise.
      const writeAs = checked(slot, (name, gap) => (plans.get(name) ?? planFor(name)).write(value, gap));
      output.put(resolveType(value, output.execution.context, slot.info, type), writeAs);
    },
  };
}

function planObject(compilation: Compilation, type: GraphQLObjectType, { info, path }: Slot): Plan {
  const { schema, fragments, conditions } = compilation;
  let selected;
  try {
    selected = collectSubfields(schema, fragments, conditions, type, info.fieldNodes);
  } catch (error) {
    // A null in `@skip` or `@include` is an error only where the execution reaches it.
    return {
      key: undefined,
      write() {
        throw error;
      },
    };
  }
  const fields = [...selected].map(([name, nodes], index) =>
    planField(compilation, type, nodes, [...path, name], index > 0 ? ',' : '{'),
  );
  const writers = type.extensions.hasMemo ? withMemo(fields) : fields.map(({ write }) => write);
  const end = fields.length > 0 ? '}' : '{}';
  return {
    key: fields.every(({ key }) => key) ? `{${fields.map(({ key }) => key).join('')}}` : undefined,
    write(value, output) {
      output.execution.meter.addOutput(end.length, 0, 1);
      for (const write of writers) write(value, output);
      output.text += end;
    },
  };
}

/** Makes a FieldError of a value that is null or an Error, and of whatever the writer throws. */
function checked(slot: Slot, write: Writer): Writer {
  return (value, output) => {
    try {
      if (value instanceof Error) throw value;
      if (value == null) {
        throw new Error(`${slot.info.parentType.name}.${slot.info.fieldName} may not be null`);
      }
      write(value, output);
    } catch (error) {
      // Whatever fails in an operation that is stopped, it is the stop that counts.
      output.execution.meter.check();
      throw error instanceof FieldError ? error : locate(error, slot, output);
    }
  };
}

function locate(error: unknown, { info, path }: Slot, { indices }: Output): FieldError {
  const nodes = (error instanceof GraphQLError && error.nodes) || info.fieldNodes;
  const steps = path.map((step) => (typeof step === 'number' ? (indices[step] as number) : step));
  return new FieldError(error, nodes, steps);
}
