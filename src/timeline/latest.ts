import { isEntry, Kind, type FeedEvent } from '../log/events.js';
import type { Tail } from '../log/tail.js';
import { statement, type Postgres } from '../postgres/postgres.js';

const MAX_ACTORS = 500_000;

const LOAD = statement<{ found: Record<number, number> | null }>(
  'latest.load',
  // The subquery hides the ids from the planner, which would otherwise weigh each one.
  'SELECT json_object_agg(user_id, last_entry_id) AS found FROM authors WHERE user_id = ANY ((SELECT $1::integer[])::integer[])',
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
      for (const id of unknown) ids.set(id, Math.max(ids.get(id) ?? 0, row?.found?.[id] ?? 0));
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
