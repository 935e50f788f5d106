import { isEntry, Kind, type FeedEvent } from '../log/events.js';
import type { Tail } from '../log/tail.js';
import { statement, type Postgres } from '../postgres/postgres.js';

const MAX_ACTORS = 500_000;

const LOAD = statement<{ ids: number[] }>(
  'latest.load',
  `SELECT json_agg(coalesce((SELECT last_entry_id FROM authors WHERE user_id = k.id), 0) ORDER BY n) AS ids
   FROM unnest($1::integer[]) WITH ORDINALITY k (id, n)`,
);

/** For each actor, an id that none of their entries is above: the latest one's, unless that has been deleted. */
export class LatestEntries {
  #ids = new Map<number, number>();

  constructor(
    private readonly postgres: Postgres,
    tail: Tail,
  ) {
    tail.listen({
      onEvents: (events) => events.forEach((event) => this.#follow(event)),
      onBreak: () => (this.#ids = new Map<number, number>()),
    });
  }

  /** In the actors' order, and true at least up to the tail's present position. */
  async of(actorIds: readonly number[]): Promise<number[]> {
    // If the map is replaced meanwhile, what was read goes to the old one, and so is not kept.
    const ids = this.#ids;
    const unknown = actorIds.filter((actorId) => !ids.has(actorId));
    if (unknown.length > 0) {
      const [row] = await this.postgres.query(LOAD, [`{${unknown.join()}}`]);
      unknown.forEach((actorId, index) =>
        ids.set(actorId, Math.max(ids.get(actorId) ?? 0, row?.ids[index] ?? 0)),
      );
      this.#bound();
    }
    return actorIds.map((actorId) => ids.get(actorId) ?? 0);
  }

  #follow(event: FeedEvent): void {
    if (event.kind === Kind.historyChanged) this.#ids = new Map();
    if (!isEntry(event)) return;
    this.#ids.set(event.actorId, event.id);
    this.#bound();
  }

  #bound(): void {
    if (this.#ids.size > MAX_ACTORS) this.#ids = new Map();
  }
}
