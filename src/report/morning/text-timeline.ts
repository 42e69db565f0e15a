import type { Bar, Timeline, Tone } from './document.js';

const MAX_STRIP_COLUMNS = 64;

/** Where bars share a column, the later tone here is drawn, so that a short failure is not hidden. */
const MARKS: [Tone, string][] = [
  ['idle', '-'],
  ['good', '='],
  ['busy', '>'],
  ['bad', 'x'],
];
const BREAK = '|';

/** The timeline in characters, within `room` columns. */
export function drawTimeline(
  { lanes, ticks, breaks, legend }: Timeline,
  room = Number.POSITIVE_INFINITY,
): string {
  const margin = Math.max(...lanes.map(({ label }) => label.length)) + 2;
  const columns = Math.max(1, Math.min(MAX_STRIP_COLUMNS, room - margin));
  const keys = MARKS.filter(([tone]) => lanes.some(({ bars }) => bars.some((bar) => bar.tone === tone)));
  return [
    ' '.repeat(margin) + axis(ticks, columns),
    ...lanes.map(({ label, bars }) => (label.padEnd(margin) + strip(bars, breaks, columns)).trimEnd()),
    '',
    [
      ...keys.map(([tone, mark]) => `${mark} ${legend[tone]}`),
      ...(breaks.length > 0 ? [`${BREAK} down`] : []),
    ].join('   '),
  ].join('\n');
}

function axis(ticks: string[], columns: number): string {
  return ticks.reduce((text, tick, index) => {
    const start = Math.round((index / (ticks.length - 1)) * (columns - tick.length));
    return text.padEnd(start) + tick;
  }, '');
}

function strip(bars: Bar[], breaks: number[], columns: number): string {
  const cells = Array<string>(columns).fill(' ');
  const columnOf = (share: number): number => Math.min(columns - 1, Math.round(share * columns));
  for (const [tone, mark] of MARKS) {
    for (const { from, to } of bars.filter((bar) => bar.tone === tone)) {
      cells.fill(mark, columnOf(from), Math.max(columnOf(from) + 1, Math.round(to * columns)));
    }
  }
  for (const share of breaks) cells[columnOf(share)] = BREAK;
  return cells.join('');
}
