import { setImmediate as nextTurn } from 'node:timers/promises';
import { numberList } from '../postgres/number-list.js';
import { statement, type Postgres } from '../postgres/postgres.js';
import { Pending } from '../runtime/pending.js';

const TABLES = { liked: 'likes', reposted: 'reposts', bookmarked: 'post_bookmarks' };
const FLAGS = Object.keys(TABLES) as Flag[];
const MAX_BATCH = 2000;

/** Something that a user has done to a post, or has not. */
export type Flag = keyof typeof TABLES;

/** Each question has one place in all four lists. */
interface Batch {
  flags: number[];
  userIds: number[];
  postIds: number[];
  answers: Pending<boolean>[];
  arrival: Promise<void>;
}

// It gives the places of the questions whose answer is yes. The subqueries hide the size of the batch, so that
// PostgreSQL keeps one plan.
const FIND = statement<{ found: number[] }>(
  'posts.viewerFlags',
  `SELECT to_json(ARRAY(
     SELECT n FROM unnest((SELECT $1::integer[]), (SELECT $2::integer[]), (SELECT $3::bigint[]))
       WITH ORDINALITY k (flag, viewer, post, n)
     WHERE CASE flag ${FLAGS.map(
       (flag, code) =>
         `WHEN ${code} THEN (SELECT true FROM freshet.${TABLES[flag]} WHERE user_id = viewer AND post_id = post)`,
     ).join(' ')} END)) AS found`,
);

/** No node caches these, so they are exact on all. Whatever is asked in one turn, by any request, shares a statement. */
export class ViewerFlags {
  #open: Batch | undefined;

  constructor(private readonly postgres: Postgres) {}

  has(flag: Flag, userId: number, postId: number): Pending<boolean> {
    if (!this.#open || this.#open.answers.length === MAX_BATCH) this.#open = this.#begin();
    const { flags, userIds, postIds, answers, arrival } = this.#open;
    const answer = new Pending(arrival, false);
    flags.push(FLAGS.indexOf(flag));
    userIds.push(userId);
    postIds.push(postId);
    answers.push(answer);
    return answer;
  }

  #begin(): Batch {
    const arrival = nextTurn().then(() => this.#send(batch));
    // Those who asked may all have been stopped before they came to wait.
    arrival.catch(() => undefined);
    const batch: Batch = { flags: [], userIds: [], postIds: [], answers: [], arrival };
    return batch;
  }

  async #send(batch: Batch): Promise<void> {
    if (this.#open === batch) this.#open = undefined;
    const [row] = await this.postgres.query(
      FIND,
      [batch.flags, batch.userIds, batch.postIds].map(numberList),
    );
    for (const place of row?.found ?? []) (batch.answers[place - 1] as Pending<boolean>).value = true;
  }
}
