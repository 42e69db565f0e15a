import type { Side } from '../../core/conflicts/hunks.js';
import type { FileSide, ShownHunk } from '../../core/conflicts/session.js';
import { hang, linesOf, wrapLine } from '../../report/terminal/layout.js';
import { fit, gap, type Line, span, type Tone } from '../../report/terminal/line.js';
import { diffTone } from '../../report/terminal/tones.js';
import type { Size } from '../terminal.js';
import { markWords, printable } from './word-marks.js';

/** A narrower pane would wrap most lines of code. */
const PANE_COLUMNS = 52;
const FEWEST_CONTEXT_ROWS = 2;

/** One side of a conflict. */
interface Pane {
  title: string;
  tone: Tone;
  lines: Line[];
  /** Absent where the lines are not those of a file. */
  firstLine?: number;
}

/** Who wrote each side. */
export type Authors = Record<Side, string>;

/** A hunk in its file: the lines before it, ours, the base and theirs, and the lines after it. */
export function hunkLines(hunk: ShownHunk, authors: Authors, { columns, rows }: Size): Line[] {
  const { ours, base, theirs, line: firstLine } = hunk;
  const numberColumns = String(
    firstLine + Math.max(...[ours, base, theirs].map((text) => text.split('\n').length)) + hunk.after.length,
  ).length;
  const panes: Pane[] = [
    {
      title: `ours: ${authors.ours}`,
      tone: 'ours',
      lines: markWords(ours, [base || theirs], 'ours', 'oursWord'),
      firstLine,
    },
    {
      title: 'base: before either',
      tone: 'faint',
      lines: markWords(base, [ours, theirs], 'plain', 'baseWord'),
      firstLine,
    },
    {
      title: `theirs: ${authors.theirs}`,
      tone: 'theirs',
      lines: markWords(theirs, [base || ours], 'theirs', 'theirsWord'),
      firstLine,
    },
  ];
  const body = arrange(panes, columns, numberColumns);
  const context = (lines: string[], first: number): Line[] =>
    lines.flatMap((text, index) =>
      hang(
        [span(`  ${String(first + index).padStart(numberColumns)}  `, 'faint')],
        [span(printable(text), 'faint')],
        columns,
      ),
    );
  const room = Math.max(FEWEST_CONTEXT_ROWS, Math.floor((rows - body.length) / 2));
  const before = context(hunk.before, firstLine - hunk.before.length).slice(-room);
  const after = context(hunk.after, firstLine + (panes[0]?.lines.length ?? 0));
  return [
    ...before,
    ...body,
    ...after.slice(0, Math.max(FEWEST_CONTEXT_ROWS, rows - body.length - before.length)),
  ];
}

/** For a file of which only a whole side can be taken. */
export function sideLines(sides: Record<Side, FileSide>, authors: Authors, { columns }: Size): Line[] {
  const panes = (['ours', 'theirs'] as const).map((side): Pane => {
    const { did, content, isDiff } = sides[side];
    const other = sides[side === 'ours' ? 'theirs' : 'ours'];
    const lines = isDiff
      ? linesOf(content, diffTone)
      : markWords(content, other.content && !other.isDiff ? [other.content] : [], 'plain', `${side}Word`);
    return {
      title: `${side} ${did}: ${authors[side]}`,
      tone: side,
      lines,
      firstLine: isDiff ? undefined : 1,
    };
  });
  const numberColumns = String(Math.max(...panes.map(({ lines }) => lines.length))).length;
  const isStacked = columns < 2 * PANE_COLUMNS;
  // A long file would push the second side out of sight.
  const summary = isStacked ? panes.flatMap(({ title, tone }) => wrapLine([span(title, tone)], columns)) : [];
  return [...summary, ...arrange(panes, columns, numberColumns)];
}

/** All side by side; or ours beside theirs, with the base below; or one above the other. */
function arrange(panes: Pane[], columns: number, numberColumns: number): Line[] {
  const across = Math.min(panes.length, Math.floor(columns / PANE_COLUMNS));
  const sides = panes.filter(({ tone }) => tone !== 'faint');
  const bands =
    across === panes.length
      ? [panes]
      : across === 2
        ? [sides, panes.filter((pane) => !sides.includes(pane))]
        : panes.map((pane) => [pane]);
  const rows = bands.flatMap((band, place) => {
    const width = Math.floor(columns / band.length);
    const blocks = band.map((pane) =>
      paneLines(pane, place === 0 ? '┌' : '├', width - Math.sign(band.length - 1), numberColumns),
    );
    return Array.from({ length: Math.max(...blocks.map(({ length }) => length)) }, (_, row) =>
      blocks.flatMap((block, index) => fit(block[row] ?? [span('│', band[index]?.tone)], width)),
    );
  });
  return [...rows, [span('└', 'faint')]];
}

function paneLines(
  { title, tone, lines, firstLine }: Pane,
  corner: string,
  columns: number,
  numberColumns: number,
): Line[] {
  const edge = span('│ ', tone);
  const body = lines.flatMap((line, index) => {
    const number =
      firstLine === undefined
        ? []
        : [span(`${String(firstLine + index).padStart(numberColumns)}  `, 'faint')];
    return hang(number, line, columns - 2).map((row) => [edge, ...row]);
  });
  return [
    fit([span(`${corner} ${title}`, tone)], columns),
    ...(body.length > 0 ? body : [[edge, gap(numberColumns + 2), span('(nothing)', 'faint')]]),
  ];
}
