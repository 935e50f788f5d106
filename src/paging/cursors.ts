import { ApiError } from '../errors.js';

/*
 * A cursor is `<kind>.<body>`. Clients store them, so every format here must stay readable for good.
 * Numbers have a fixed width, which keeps a cursor that was cut short from passing for another.
 */

const DIGITS = 16;

/** An id as text that sorts as the number does. */
export const padded = (value: number) => String(value).padStart(DIGITS, '0');

/** Checks a cursor's kind, and returns what the pattern's groups find in its body. */
export function openCursor(kind: string, body: RegExp, cursor: string): string[] {
  const [, foundKind, foundBody = ''] = /^([a-zA-Z]{1,30})\.(.*)$/.exec(cursor) ?? [];
  if (foundKind && foundKind !== kind) {
    throw new ApiError(
      'BAD_USER_INPUT',
      `Expected a cursor of kind "${kind}", but this one is of kind "${foundKind}".`,
    );
  }
  const match = body.exec(foundBody);
  if (!match) throw malformedCursor();
  return match.slice(1);
}

export function cursorNumber(digits: string | undefined): number {
  const value = Number(digits);
  if (!Number.isSafeInteger(value)) throw malformedCursor();
  return value;
}

/** A place in a list that is ordered by position and then by id, both descending. */
export interface Place {
  position: number;
  id: number;
}

export const LIST_START: Place = { position: Number.MAX_SAFE_INTEGER, id: Number.MAX_SAFE_INTEGER };

export const placeCursor = (kind: string, { position, id }: Place) =>
  `${kind}.${padded(position)}${padded(id)}`;

/** Most clients read only a page's last cursor, so each is spelled out when it is asked for. */
export class PlaceEdge<Node> {
  constructor(
    private readonly kind: string,
    private readonly place: Place,
    readonly node: Node,
  ) {}

  get cursor(): string {
    return placeCursor(this.kind, this.place);
  }
}

export function readPlace(kind: string, cursor: string | null | undefined): Place {
  if (cursor == null) return LIST_START;
  const [position, id] = openCursor(kind, /^(\d{16})(\d{16})$/, cursor);
  return { position: cursorNumber(position), id: cursorNumber(id) };
}

function malformedCursor(): ApiError {
  return new ApiError(
    'BAD_USER_INPUT',
    'The cursor is malformed. Pass it exactly as a page or an event gave it.',
  );
}
