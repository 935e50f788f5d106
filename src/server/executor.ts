import { execute, type ExecutionResult, type GraphQLSchema } from 'graphql';
import type { CompiledQuery } from 'graphql-jit';
import { LRUCache } from 'lru-cache';
import { isOutage } from '../postgres/outage.js';
import { resolveTypesEarly } from './abstract-types.js';
import { compile, findConditions } from './compile.js';
import type { Operation } from './documents.js';
import type { ServerMetrics } from './metrics.js';
import type { Variables } from './variables.js';

/** Compiling costs as much as several runs, so only an operation that keeps coming back earns it. */
export const RUNS_BEFORE_COMPILING = 4;
const MAX_COMPILED = 500;
const MAX_COMPILED_SELECTIONS = 20_000;

/** An operation that has passed every check, with its variables as they came and as they were coerced. */
export interface Call {
  operation: Operation;
  variables: Variables;
  coerced: Variables;
}

/** Gives the results of graphql-js, from compiled code where it can. */
export class Executor {
  readonly #plans = new WeakMap<Operation, { conditions: string[] | undefined; runs: number }>();
  readonly #compiled = new LRUCache<string, CompiledQuery>({
    max: MAX_COMPILED,
    maxSize: MAX_COMPILED_SELECTIONS,
  });

  constructor(
    private readonly schema: GraphQLSchema,
    private readonly metrics: ServerMetrics,
  ) {
    resolveTypesEarly(schema);
  }

  async execute(call: Call, contextValue: unknown, rootValue?: unknown): Promise<ExecutionResult> {
    const compiled = this.#compiledFor(call);
    if (compiled) {
      const result = await compiled.query(rootValue, contextValue, call.variables);
      // graphql-jit reports errors in its own way. Only reads are compiled, so graphql-js can run a failed
      // one again, from the same loaders. In an outage that would only double the wait.
      if (!result.errors || result.errors.some(({ originalError }) => isOutage(originalError))) {
        this.metrics.executions.compiled++;
        return result;
      }
    }
    this.metrics.executions.interpreted++;
    const { operation, variables: variableValues } = call;
    return execute({ schema: this.schema, document: operation.ast, variableValues, contextValue, rootValue });
  }

  #compiledFor({ operation, coerced }: Call): CompiledQuery | undefined {
    let plan = this.#plans.get(operation);
    if (!plan)
      this.#plans.set(operation, (plan = { conditions: findConditions(this.schema, operation), runs: 0 }));
    if (!plan.conditions) return undefined;
    let key = String(operation.id);
    for (const name of plan.conditions) {
      if (typeof coerced[name] !== 'boolean') return undefined;
      key += coerced[name] ? '+' : '-';
    }
    let compiled = this.#compiled.get(key);
    if (compiled || plan.runs++ < RUNS_BEFORE_COMPILING) return compiled;

    plan.runs = 0;
    compiled = compile(this.schema, operation, coerced);
    if (compiled) this.#compiled.set(key, compiled, { size: operation.selections });
    else plan.conditions = undefined;
    return compiled;
  }
}
