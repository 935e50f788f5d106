// How a standby's answer proves which state of the database it was read from.
import { NEWEST_READABLE_ID, shorten, type Head } from '../log/read.js';
import type { Tail } from '../log/tail.js';
import { statement, type Queryable, type Statement } from '../postgres/postgres.js';
import { includes } from '../runtime/sorted.js';

/** An answer is checked against the events that the node tailed while it waited. After more than these, it is refused. */
const MAX_EVENT_IDS = 20_000;

/** For when only the head is wanted. */
export const NOTHING = statement('replicas.nothing', 'SELECT');

/** `behind`: it lacks writes that the node knows of. `foreign`: it is another database, or has writes that the primary lacks. */
export type Mismatch = 'behind' | 'foreign';

/** Rows, and the head of the log in the snapshot that they were read from. */
export interface WitnessedRows<Row> {
  rows: Row[];
  headId: number;
  generation: string;
}

interface HeadColumns {
  headId: number;
  headDatabase: string;
  isRow: true | null;
}

const witnessed = new WeakMap<Statement<unknown>, Statement<HeadColumns>>();

/**
 * The same statement, which also reads the log's head, and does nothing else if that is below its last parameter. The
 * standby's replay position would prove nothing, since it can be ahead of the statement's snapshot. The database is
 * named as `read_log` names it. The head is one row, so the join keeps the order of the statement's rows.
 */
function withHead(read: Statement<unknown>, parameterCount: number): Statement<HeadColumns> {
  const { name, text, readsPartitions } = read;
  return statement(
    name,
    `SELECT head.*, answer.* FROM (
       SELECT ${readsPartitions ? NEWEST_READABLE_ID : 'newest_id'} AS "headId",
         concat_ws(':', h.identity, d.oid, h.tableoid) AS "headDatabase"
       FROM freshet.feed_head h, pg_database d WHERE d.datname = current_database() LIMIT 1
     ) head LEFT JOIN LATERAL (
       SELECT true AS "isRow", * FROM (${text}) asked WHERE "headId" >= $${parameterCount + 1}::bigint OFFSET 0
     ) answer ON true`,
  );
}

/** It gives no rows if the server's log has not reached `fromId`. */
export async function queryWithHead<Row>(
  server: Queryable,
  read: Statement<Row>,
  values: unknown[],
  fromId: number,
): Promise<WitnessedRows<Row>> {
  let whole = witnessed.get(read);
  if (!whole) witnessed.set(read, (whole = withHead(read, values.length)));
  const answer = await server.query(whole, [...values, fromId]);
  const [first] = answer;
  if (!first) throw new Error('feed_head has no row');
  const rows = first.isRow ? answer.map(withoutHead<Row>) : [];
  return { rows, headId: first.headId, generation: shorten(first.headDatabase) };
}

// eslint-disable-next-line @typescript-eslint/no-unused-vars -- naming the head's columns leaves them out of the rest
function withoutHead<Row>({ headId: _id, headDatabase: _database, isRow: _isRow, ...row }: HeadColumns): Row {
  return row as Row;
}

/** The positions that the primary's log has lately been at, by this node's tail. */
export class KnownHistory {
  #eventIds: number[] = [];
  #breaks = 0;

  constructor(private readonly tail: Tail) {
    tail.listen({
      onEvents: (events) => {
        for (const { id } of events) this.#eventIds.push(id);
        if (this.#eventIds.length > 2 * MAX_EVENT_IDS) this.#eventIds = this.#eventIds.slice(-MAX_EVENT_IDS);
      },
      onBreak: () => {
        this.#eventIds = [];
        this.#breaks++;
      },
    });
  }

  /** Call it before a standby is asked. */
  mark(): TailMark {
    return { head: this.tail.head, breaks: this.#breaks };
  }

  /**
   * Null if the answer is from a state that the primary had, at the mark or later. It is then as good as a cached value.
   *
   * A higher id is not enough: after a failover or a restore, a standby can hold writes that the primary has lost, and
   * no event would ever take them out of a cache. So the standby's newest event must be one that the node has tailed.
   */
  async mismatch({ head, breaks }: TailMark, answer: WitnessedRows<unknown>): Promise<Mismatch | null> {
    const { headId, generation } = answer;
    if (generation !== head.generation) return 'foreign';
    if (headId < head.id) return 'behind';
    if (headId > this.tail.head.id) await this.tail.barrier();
    const isKnown = headId === head.id || includes(this.#eventIds, headId);
    return isKnown && breaks === this.#breaks ? null : 'foreign';
  }
}

export interface TailMark {
  head: Head;
  breaks: number;
}
