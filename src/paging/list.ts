import pLimit from 'p-limit';
import { statement, type Postgres } from '../postgres/postgres.js';
import { batched, type Batched } from '../runtime/batched.js';
import type { MaybeAsync } from '../runtime/maybe-async.js';
import type { Meter } from '../runtime/meter.js';
import { PlaceEdge, readPlace, type Place } from './cursors.js';
import { collect, pageSize, toPage, type Page, type PageRequest } from './page.js';

/**
 * Whose list it is and, for an intersection, with whom. `label` picks one of several lists that the owner has, such as
 * a post's reactors for one reaction. Null for a list that the viewer may not see.
 */
export type Owner = { id: number; otherId?: number; label?: string } | null;

interface Slice {
  owner: NonNullable<Owner>;
  after: Place;
  count: number;
}

const MAX_BATCH = 500;

/** A kind of list, such as followers. The same list of many owners is read in one statement. */
export class List<Row extends Place = Place> {
  readonly #read: Batched<Slice, Row[]>;

  /**
   * `rowsSql` selects `position` and `id` for the list of `k.owner` (and `k.other` or `k.label`), in descending order,
   * from after (`k.after_position`, `k.after_id`). Any other columns are the rest of a Row.
   */
  constructor(
    postgres: Postgres,
    private readonly kind: string,
    rowsSql: string,
    name = kind,
  ) {
    const read = statement<Row & { n: number }>(
      `list.${name}`,
      `SELECT k.n, r.*
       FROM unnest($1::bigint[], $2::bigint[], $3::bigint[], $4::bigint[], $5::integer[], $6::text[])
         WITH ORDINALITY k (owner, other, after_position, after_id, take, label, n),
         LATERAL (${rowsSql} LIMIT k.take) r
       ORDER BY k.n, r.position DESC, r.id DESC`,
    );
    const load = async (slices: readonly Slice[]) => {
      const rows = await postgres.query(read, [
        slices.map(({ owner }) => owner.id),
        slices.map(({ owner }) => owner.otherId ?? 0),
        slices.map(({ after }) => after.position),
        slices.map(({ after }) => after.id),
        slices.map(({ count }) => count),
        slices.map(({ owner }) => owner.label ?? null),
      ]);
      const places = slices.map((): Row[] => []);
      for (const row of rows) places[row.n - 1]?.push(row);
      return places;
    };
    // Full batches come from thousands of nested lists. Side by side, they would take the whole pool.
    const inTurn = pLimit(1);
    this.#read = batched(MAX_BATCH, (slices) =>
      slices.length < MAX_BATCH ? load(slices) : inTurn(load, slices),
    );
  }

  /** `hydrate` gives the node for each id, or null for one that the viewer may not see. */
  async page<Node>(
    owner: Owner,
    request: PageRequest,
    meter: Meter,
    hydrate: (ids: number[], rows: Row[]) => MaybeAsync<(Node | null)[]>,
  ): Promise<Page<Node>> {
    const size = pageSize(request.first);
    const start = readPlace(this.kind, request.after);
    if (!owner) return toPage([], false, false);

    const edges = await collect(
      meter,
      size + 1,
      async (last: Row | undefined, count) => {
        const candidates = await this.#read({ owner, after: last ?? start, count });
        return { candidates, isLast: candidates.length < count };
      },
      async (places) => {
        const nodes = await hydrate(
          places.map(({ id }) => id),
          places,
        );
        return places
          .map((place, index) => nodes[index] && new PlaceEdge(this.kind, place, nodes[index]))
          .filter((edge) => !!edge);
      },
    );
    return toPage(edges.slice(0, size), edges.length > size, request.after != null);
  }
}

/** The rows of a table with a `position` column, whose `memberColumn` lists users for `ownerColumn`. */
export function membersSql(
  table: string,
  ownerColumn: string,
  memberColumn: string,
  condition = 'true',
): string {
  return `SELECT position, ${memberColumn} AS id FROM freshet.${table} t
    WHERE ${ownerColumn} = k.owner AND (position, ${memberColumn}) < (k.after_position, k.after_id) AND ${condition}
    ORDER BY position DESC, ${memberColumn} DESC`;
}
