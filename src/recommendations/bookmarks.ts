import { cursorNumber, openCursor, padded } from '../paging/cursors.js';

/**
 * How far a chain has got. Each post has a place, and places rise along the chain. The chain is done with every
 * place below `next`, except that the authors in `behind` were held back, and go on from an earlier place.
 * No author's place ever falls, which is why no post repeats.
 */
export interface Bookmark {
  next: number;
  behind: ReadonlyMap<number, number>;
}

export const START: Bookmark = { next: 0, behind: new Map() };

/** A post's place in a ranking is its index. In the order of time it is this, which lies after every index. */
export const placeInTime = (id: number) => Number.MAX_SAFE_INTEGER - id;
export const idAtPlace = placeInTime;

export const recentCursor = ({ next }: Bookmark) => `recentPosts.${padded(next)}`;

export function readRecentCursor(cursor: string): Bookmark {
  const [next] = openCursor('recentPosts', /^(\d{16})$/, cursor);
  return { ...START, next: cursorNumber(next) };
}

/** It ends in its parts of fixed width, so that one that was cut short is malformed. */
export function topCursor(rankingId: number, { next, behind }: Bookmark): string {
  const held = [...behind].map(([authorId, place]) => `${authorId}-${place}_`).join('');
  return `topPosts.${held}${padded(rankingId)}${padded(next)}`;
}

export function readTopCursor(cursor: string): { rankingId: number; bookmark: Bookmark } {
  const [held = '', rankingId, next] = openCursor(
    'topPosts',
    /^((?:\d{1,10}-\d{1,16}_){0,16})(\d{16})(\d{16})$/,
    cursor,
  );
  const behind = new Map<number, number>();
  for (const [, authorId, place] of held.matchAll(/(\d+)-(\d+)/g)) {
    behind.set(cursorNumber(authorId), cursorNumber(place));
  }
  return { rankingId: cursorNumber(rankingId), bookmark: { next: cursorNumber(next), behind } };
}
