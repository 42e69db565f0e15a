import { stripControlCodes } from '../../base/text.js';
import { fit, gap, type Line, lineWidth, span, type Tone, textOf } from './line.js';
import { wrap } from './width.js';

const COLUMN_GAP = 2;
const NARROWEST_COLUMN = 8;

/** Outside text as lines. Tabs become spaces, so that widths can be counted. */
export function linesOf(text: string, tone: Tone | ((line: string) => Tone) = 'plain'): Line[] {
  const lines = stripControlCodes(text).replaceAll('\t', '    ').trimEnd().split('\n');
  return lines.map((line) => [{ text: line, tone: typeof tone === 'string' ? tone : tone(line) }]);
}

/** The rows that a line takes, with its tones kept. */
export function wrapLine(line: Line, columns: number): Line[] {
  const rows: Line[] = [];
  let index = 0;
  let offset = 0;
  for (const { length } of wrap(textOf(line), Math.max(1, columns))) {
    const row: Line = [];
    for (let left = length, part = line[index]; left > 0 && part; part = line[index]) {
      const text = part.text.slice(offset, offset + left);
      row.push({ text, tone: part.tone });
      left -= text.length;
      offset += text.length;
      if (offset === part.text.length) [index, offset] = [index + 1, 0];
    }
    rows.push(row);
  }
  return rows;
}

/** Wrapped, and set in by `margin` columns. */
export function indent(lines: Line[], margin: number, columns: number): Line[] {
  return lines.flatMap((line) => wrapLine(line, columns - margin)).map((row) => [gap(margin), ...row]);
}

/** `label`, then the wrapped text beside it. */
export function hang(label: Line, line: Line, columns: number): Line[] {
  const margin = lineWidth(label);
  return wrapLine(line, columns - margin).map((row, index) => [
    ...(index === 0 ? label : [gap(margin)]),
    ...row,
  ]);
}

/** Cells in columns. Where they are too wide, the widest columns give way, and their cells wrap. */
export function table(rows: Line[][], columns: number, rightAligned: readonly number[] = []): Line[] {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((most, row) => Math.max(most, lineWidth(row[column] ?? [])), 0),
  );
  const room = columns - COLUMN_GAP * (widths.length - 1);
  let cap = Math.min(room, Math.max(...widths));
  while (cap > NARROWEST_COLUMN && widths.reduce((sum, width) => sum + Math.min(width, cap), 0) > room)
    cap -= 1;
  return rows.flatMap((row) => {
    const cells = row.map((cell) => wrapLine(cell, cap));
    return Array.from({ length: Math.max(...cells.map(({ length }) => length)) }, (_, index) =>
      cells.flatMap((cell, column) => {
        const [text = [], width] = [cell[index], Math.min(widths[column] ?? 0, cap)];
        const lead = rightAligned.includes(column) ? [gap(width - lineWidth(text))] : [];
        return [gap(column === 0 ? 0 : COLUMN_GAP), ...fit([...lead, ...text], width)];
      }),
    );
  });
}

/** A title with a blank line above it, or nothing if there is no body. */
export function section(title: string, body: Line[], tone: Tone = 'title'): Line[] {
  return body.length > 0 ? [[], [span(title, tone)], ...body] : [];
}
