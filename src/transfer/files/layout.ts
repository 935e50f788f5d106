import { UsageError } from '../../errors.js';
import { type Cells, type Dialect, sampleCells, WHITESPACE } from './cells.js';
import {
  type ColumnChoices,
  type Columns,
  columnsByName,
  columnsByNumber,
  requireColumns,
  requiredFields,
  type Shape,
  usualColumns,
} from './columns.js';
import { findUnnamedHeader } from './unnamed-header.js';

/** What the operator has said about a table. The rest is worked out from its first lines. */
export interface LayoutOptions {
  choices: ColumnChoices;
  delimiter?: string;
  header?: boolean;
  quotes?: boolean;
}

export interface Layout extends Dialect {
  columns: Columns;
  /** A row with more cells than this has lost its quotes. */
  width: number;
  header?: Cells;
  firstDataLine: number;
}

interface Sample extends Dialect {
  rows: Cells[];
}

const DELIMITERS = ['\t', ';', ',', '|', WHITESPACE];
const MAX_HEADER_LINE = 50;

const filled = ({ cells }: Cells) => cells.filter(Boolean).length;
const isContent = (row: Cells) => !row.isComment && filled(row) > 0;

export function findLayout(lines: string[], shape: Shape, options: LayoutOptions): Layout {
  const { quotes = true } = options;
  // Excel's own way to name the delimiter.
  const declared = /^"?sep=(.)"?$/i.exec(lines[0] ?? '')?.[1];
  const given = options.delimiter ?? declared;
  const samples = (given ? [given] : DELIMITERS).map((delimiter) => {
    const rows = sampleCells(lines, { delimiter, quotes }).slice(declared ? 1 : 0);
    return { delimiter, quotes, rows };
  });
  const named = options.header === false ? undefined : byNames(samples, shape, options);
  return named ?? byPosition(samples, shape, options);
}

/** The layout under the line that names most fields, if one does. What stands above it is a title. */
function byNames(samples: Sample[], shape: Shape, { choices }: LayoutOptions): Layout | undefined {
  let best: Layout | undefined;
  for (const { rows, ...dialect } of samples) {
    for (const header of rows.filter(({ line }) => line <= MAX_HEADER_LINE)) {
      const columns = columnsByName(shape, choices, header.cells);
      if (columns.size <= (best?.columns.size ?? 0)) continue;
      const below = rows.filter((row) => row.line > header.line && isContent(row));
      const width = header.cells.length;
      // Prose can hold a field's name too, so a doubtful header has to match the rows below it.
      const hasAllNames = requiredFields(shape).every((field) => columns.has(field));
      const isDoubtful = !hasAllNames || header.isComment || dialect.delimiter === WHITESPACE;
      if (isDoubtful && below.length > 0 && usualWidth(below) !== width) continue;
      if (!hasAllNames && (width < 2 || (columns.size < 2 && !mayHeadAlone(header, rows, shape)))) continue;
      best = { ...dialect, columns, width, header, firstDataLine: header.line + 1 };
    }
  }
  if (!best) return undefined;

  const columns = new Map([...best.columns, ...columnsByNumber(choices)]);
  if (shape.requiredCount === 2 && columns.size === 1) {
    // Of a pair such as "user,follower", one name settles both.
    const [taken = 0] = columns.values();
    const other = requiredFields(shape).find((field) => !columns.has(field) && !choices[field]);
    if (other && taken < 2) columns.set(other, 1 - taken);
  }
  requireColumns(shape, choices, columns, `The header on line ${best.firstDataLine - 1}`);
  return { ...best, columns };
}

/** One name makes a header only at the very top: further down, it is a user who is called "source". */
function mayHeadAlone(header: Cells, rows: Cells[], shape: Shape): boolean {
  const [top, ...rest] = rows.filter((row) => isContent(row) && filled(row) > 1);
  const recurs = rest.some(({ cells }) => cells.some((cell) => cell && header.cells.includes(cell)));
  return header === top && !recurs && !shape.looksLikeData?.(header.cells);
}

function byPosition(samples: Sample[], shape: Shape, { choices, header: hasHeader }: LayoutOptions): Layout {
  const isChosen = Object.keys(choices).length > 0;
  const columns = isChosen ? columnsByNumber(choices) : usualColumns(shape);
  requireColumns(shape, choices, columns, 'The file');
  const needed = Math.max(...requiredFields(shape).map((field) => columns.get(field) ?? 0)) + 1;

  const fits = (row: Cells) =>
    isContent(row) && row.cells.length >= needed && (isChosen || (shape.looksLikeData?.(row.cells) ?? true));
  const sample = chooseDelimiter(samples, fits);
  if (!sample) {
    const fields = requiredFields(shape).join(', ');
    throw new UsageError(
      `No header names the columns (${fields}), and no row holds them in that order. ` +
        'Say where they are with --columns, or what separates them with --delimiter.',
    );
  }

  const { rows, ...dialect } = sample;
  const content = rows.filter(isContent);
  const width = usualWidth(content.filter(fits));
  // A title is prose, so under whitespace it can have any number of cells.
  const isTitle = (row: Cells) =>
    dialect.delimiter === WHITESPACE ? row.cells.length !== width : filled(row) < Math.min(needed, 2);
  const top = content.findIndex((row) => !isTitle(row));
  const table = content.slice(Math.max(top, 0));
  const header = hasHeader ? table[0] : hasHeader === false ? undefined : findUnnamedHeader(table, shape);
  const firstDataLine = header ? header.line + 1 : ((hasHeader === false ? content : table)[0]?.line ?? 1);
  return { ...dialect, columns, width: Math.max(width, header?.cells.length ?? 0), header, firstDataLine };
}

/** The first delimiter that fits most rows. Spaces also occur within cells, so they come last. */
function chooseDelimiter(samples: Sample[], fits: (row: Cells) => boolean): Sample | undefined {
  const scores = samples.map(({ rows }) => rows.filter(fits).length);
  const most = Math.max(...scores);
  const chosen = samples.find((_, index) => most > 0 && (scores[index] ?? 0) * 2 > most);
  const words = samples.find(({ delimiter }) => delimiter === WHITESPACE);
  if (chosen?.delimiter !== '\t' || !words) return chosen;

  // Edge lists mix tabs and spaces. It is one if no cell between tabs holds a space or is empty.
  const tabbed = chosen.rows.filter(fits);
  const isPlain = tabbed.every(({ cells }) => cells.every((cell) => /^\S+$/.test(cell)));
  const isSpaced = (row: Cells) =>
    isContent(row) && /^\S*\d\S* +\S+$|^\S+ {2,}\S+$/.test(row.cells.join('\t'));
  const [firstTabbed] = tabbed;
  const isMixed = chosen.rows.some(
    (row) => isSpaced(row) || (isContent(row) && !fits(row) && row.line > (firstTabbed?.line ?? 0)),
  );
  const isNumeric = tabbed.some(({ cells }) => cells.every((cell) => /^\d+$/.test(cell)));
  return isPlain && (isMixed || isNumeric) ? words : chosen;
}

/** The commonest number of cells; of equals, the one seen last, since titles come first. */
function usualWidth(rows: Cells[]): number {
  const counts = new Map<number, number>();
  let usual = 0;
  for (const { cells } of rows) {
    const count = (counts.get(cells.length) ?? 0) + 1;
    counts.set(cells.length, count);
    if (count >= (counts.get(usual) ?? 0)) usual = cells.length;
  }
  return usual;
}
