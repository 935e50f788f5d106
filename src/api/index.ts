import type { GraphQLSchema } from 'graphql';
import { andThen, type MaybeAsync } from '../runtime/maybe-async.js';
import { Meter } from '../runtime/meter.js';
import { valuesOf } from '../runtime/pending.js';
import { traced } from '../runtime/traces.js';
import type { Services } from '../services.js';
import { Context, type AskedFlag, type Caller } from './context.js';
import { acceptHostIds } from './guards/id-arguments.js';
import { guardMutations, readClientWrites } from './guards/permissions.js';
import { createSchema } from './schema.js';

export type { AskedFlag, Caller, Context };

/** The API as a transport sees it. A caller of null has no token. */
export interface Api {
  schema: GraphQLSchema;
  /** For one operation. It passes the read barrier, and so rejects if PostgreSQL is down. */
  openContext(caller: Caller | null, meter?: Meter): Promise<Context>;
  /** For one event of a subscription, which came from the tail and needs no barrier. */
  eventContext(caller: Caller | null, meter: Meter): Context;
  /** The caller's own answers to what an event's execution asked of someone else. */
  readFlags(caller: Caller | null, asked: readonly AskedFlag[]): MaybeAsync<boolean[]>;
}

export function createApi(services: Services): Api {
  const schema = createSchema();
  acceptHostIds(schema);
  // Last, so that it runs first.
  guardMutations(schema, readClientWrites(schema, services.config.clientWrites));
  return {
    schema,
    async openContext(caller, meter = new Meter()) {
      services.poller.noteActivity();
      return new Context(services, caller, await traced('barrier', () => services.tail.barrier()), meter);
    },
    eventContext(caller, meter) {
      const context = new Context(services, caller, services.tail.head, meter);
      context.askedFlags = [];
      return context;
    },
    readFlags: (caller, asked) =>
      andThen(caller && services.users.byExternalId(caller.subject), (user) =>
        user
          ? valuesOf(asked.map(({ flag, postId }) => services.viewerFlags.has(flag, user.id, postId)))
          : asked.map(() => false),
      ),
  };
}
