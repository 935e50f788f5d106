import { execute, OperationTypeNode, visit, type ExecutionResult, type GraphQLSchema } from 'graphql';
import { LRUCache } from 'lru-cache';
import { isOutage } from '../postgres/outage.js';
import { compile } from './compiled/compile.js';
import { Output, type Writer } from './compiled/output.js';
import { Written } from './compiled/written.js';
import type { Operation } from './documents.js';
import type { ServerMetrics } from './metrics.js';
import type { Variables } from './variables.js';

/** In selections. Compiled code keeps its document alive, whose characters therefore count too. */
const MAX_COMPILED_SIZE = 50_000;
const CHARACTERS_PER_SELECTION = 15;
const TIMED_OUT_MS = 4000;

/** An operation that has passed every check, with its variables as they came and as they were coerced. */
export interface Call {
  operation: Operation;
  variables: Variables;
  coerced: Variables;
}

/** Gives the results of graphql-js, from compiled code where it can. Only `stringifyResult` can write them out. */
export class Executor {
  readonly #conditions = new WeakMap<Operation, string[]>();
  readonly #compiled = new LRUCache<string, Writer>({ maxSize: MAX_COMPILED_SIZE });

  constructor(
    private readonly schema: GraphQLSchema,
    private readonly metrics: ServerMetrics,
  ) {}

  /** Rejects only if PostgreSQL does not answer. */
  async execute(call: Call, contextValue: unknown, rootValue?: unknown): Promise<ExecutionResult> {
    const { operation, variables: variableValues, coerced } = call;
    const write = this.#compiledFor(call);
    if (write) {
      const startedAtMs = performance.now();
      try {
        const data = new Written(await Output.of(write, rootValue, contextValue, coerced));
        this.metrics.executions.compiled++;
        return { data };
      } catch (error) {
        // graphql-js runs the read again to report its errors, unless that would mean a second timeout.
        if (isOutage(error) && performance.now() - startedAtMs > TIMED_OUT_MS) throw error;
      }
    }
    this.metrics.executions.interpreted++;
    return execute({ schema: this.schema, document: operation.ast, variableValues, contextValue, rootValue });
  }

  #compiledFor({ operation, coerced }: Call): Writer | undefined {
    // One that failed could not be run again.
    if (operation.node.operation === OperationTypeNode.MUTATION) return undefined;
    let conditions = this.#conditions.get(operation);
    if (!conditions) this.#conditions.set(operation, (conditions = conditionsOf(operation)));
    let key = String(operation.id);
    for (const name of conditions) {
      if (typeof coerced[name] !== 'boolean') return undefined;
      key += coerced[name] ? '+' : '-';
    }
    let write = this.#compiled.get(key);
    if (!write) {
      write = compile(
        this.schema,
        operation,
        Object.fromEntries(conditions.map((name) => [name, coerced[name]])),
      );
      const characters = operation.node.loc?.source.body.length ?? 0;
      const size = operation.selections + Math.ceil(characters / CHARACTERS_PER_SELECTION);
      this.#compiled.set(key, write, { size });
    }
    return write;
  }
}

/** The variables that directives read. The schema has none but `@skip` and `@include`. */
function conditionsOf({ ast }: Operation): string[] {
  const names = new Set<string>();
  visit(ast, {
    Directive: (directive) => void visit(directive, { Variable: ({ name }) => void names.add(name.value) }),
  });
  return [...names];
}
