import { UsageError } from '../../errors.js';
import type { Cells } from './cells.js';
import { plainName, type Shape } from './columns.js';

const MAX_TITLE_ROWS = 10;

/** Numbers, UUIDs or hashes, and addresses: no column is called that. */
const ID_PATTERNS = [/^\d[\d.,e+\s]*$/i, /^[\da-f-]{16,}$/i, /^@?[^@\s]+@[^@\s]+$/];

const HEADING =
  /^(from|to|source|target)?(user|account|node|vertex|member|person|profile|friend|id|uid|name|col|column)(id|name)?[12ab]?$/;

/**
 * A header that has none of the usual names (`id_1,id_2`). It shows by looking
 * unlike the ids below it, or by its words.
 */
export function findUnnamedHeader(table: Cells[], shape: Shape): Cells | undefined {
  const [top, second] = table;
  // A row of posts has a date, and so a digit.
  if (shape.looksLikeData) return top?.cells.every((cell) => /^\D+$/.test(cell)) ? top : undefined;
  const ids = ({ cells }: Cells) => cells.slice(0, shape.requiredCount);

  for (const pattern of ID_PATTERNS) {
    const isId = (cell: string) => pattern.test(cell);
    const first = table.findIndex((row) => ids(row).every(isId));
    if (first === -1 || first > MAX_TITLE_ROWS) continue;
    const isUniform =
      table.slice(first).filter((row) => ids(row).some(isId)).length > 0.9 * (table.length - first);
    if (isUniform) {
      return table.slice(0, first).findLast((row) => ids(row).every((cell) => cell && !isId(cell)));
    }
  }

  const isHeading = (cell: string) => HEADING.test(plainName(cell));
  const index = table.slice(0, MAX_TITLE_ROWS).findIndex((row) => ids(row).every(isHeading));
  const candidate = table[index];
  if (!candidate) {
    // "Follows of 2024, final" has two cells too. It is a title if it stands apart, and alone has spaces.
    const hasSpaces = (row: Cells) => ids(row).some((cell) => cell.includes(' '));
    const standsApart = top && second && second.line > top.line + 1;
    return standsApart && table.findLastIndex(hasSpaces) === 0 ? top : undefined;
  }
  if (!ids(candidate).some((cell) => /[\d_ ][12ab]?$|\d$/i.test(cell))) return candidate;

  // "user1,user2" is data above "user2,user3", and anyone's guess above "alice,bob".
  const stem = (cell: string) => cell.replace(/(\d+|[_ ].)$/, '');
  const stems = ids(candidate).map(stem);
  const others = table.filter((row) => row !== candidate);
  if (others.some((row) => ids(row).some((cell) => stems.includes(stem(cell))))) return undefined;
  if (stems.every((name) => plainName(name) === 'id')) return candidate;
  if (others.length === 0) return undefined;
  throw new UsageError(`Line ${candidate.line} could be a header or a row. Pass --header or --no-header.`);
}
