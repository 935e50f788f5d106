import { formatNumber } from './cells.js';
import { figuresOf, type Result } from './results.js';

type Row = ReturnType<typeof figuresOf>[number];

const WIDTH = 860;
const MARGIN = 24;
const ROW_HEIGHT = 42;
const BAR_X = 370;
const BAR_WIDTH = 330;

// It paints its own background, so it stays legible where the page's theme is not the system's.
const STYLE = `
  svg { --paper: #fff; --ink: #1f2328; --faint: #59636e; --met: #2f7ed8; --missed: #d9730d }
  @media (prefers-color-scheme: dark) {
    svg { --paper: #0d1117; --ink: #e6edf3; --faint: #9198a1; --met: #4493f8; --missed: #f0883e }
  }
  text { font: 13px system-ui, sans-serif; fill: var(--ink) }
  .paper { fill: var(--paper) } .met { fill: var(--met) } .missed { fill: var(--missed) }
  .heading { font-size: 15px; font-weight: 600 } .value { font-weight: 600 }
  .note { font-size: 12px; fill: var(--faint) } .end { text-anchor: end }
  .target { stroke: var(--ink); stroke-width: 2 }`;

/** A bar for each key, with a tick at its target. */
export function drawChart(results: Result[]): string {
  const rows = figuresOf(results);
  const gains = rows.filter(({ target }) => target.sense === 'at least');
  const costs = rows.filter(({ target }) => target.sense === 'at most');
  const mostGain = Math.max(...gains.flatMap(({ figure, target }) => [figure.median, target.bound]));
  const mostCost = Math.max(1.25, ...costs.map(({ figure, target }) => figure.median / target.bound));
  // Gains share one scale. Costs have different units, so each is drawn as a share of its limit.
  const panels = [
    {
      heading: 'Times better',
      note: 'Longer is better. The tick is the target.',
      rows: gains,
      full: () => mostGain,
    },
    {
      heading: 'Costs',
      note: 'Shorter is better. The tick is the limit.',
      rows: costs,
      full: (row: Row) => mostCost * row.target.bound,
    },
  ];

  const parts = [];
  let y = MARGIN;
  for (const panel of panels.filter(({ rows }) => rows.length > 0)) {
    parts.push(text(MARGIN, y + 14, 'heading', panel.heading), text(BAR_X, y + 14, 'note', panel.note));
    y += 32;
    for (const row of panel.rows) {
      parts.push(...drawRow(row, y, BAR_WIDTH / panel.full(row)));
      y += ROW_HEIGHT;
    }
    y += 14;
  }
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${y}" width="${WIDTH}" height="${y}" role="img">
<title>Freshet's measured figures beside their targets</title>
<style>${STYLE}
</style>
<rect class="paper" width="${WIDTH}" height="${y}" rx="8"/>
${parts.join('\n')}
</svg>
`;
}

function drawRow({ key, figure, target, isMet }: Row, y: number, scale: number): string[] {
  const targetX = (BAR_X + target.bound * scale).toFixed(1);
  return [
    text(MARGIN, y + 12, 'value', key),
    text(MARGIN, y + 28, 'note', target.work),
    `<rect class="${isMet ? 'met' : 'missed'}" x="${BAR_X}" y="${y + 7}" width="${(figure.median * scale).toFixed(1)}" height="18" rx="2"/>`,
    `<path class="target" d="M${targetX} ${y + 2}v28"/>`,
    text(WIDTH - MARGIN, y + 12, 'value end', formatNumber(figure.median) + target.unit),
    text(
      WIDTH - MARGIN,
      y + 28,
      'note end',
      `${isMet ? '' : 'missed: '}${target.sense} ${target.bound}${target.unit}`,
    ),
  ];
}

const text = (x: number, y: number, classes: string, content: string) =>
  `<text x="${x}" y="${y}" class="${classes}">${content}</text>`;
