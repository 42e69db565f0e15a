import { stripControlCodes } from '../../base/text.js';
import { head, widthOf } from './width.js';

/** Each tone's colour, and what stands in for it without colour. */
const TONES = {
  plain: ['', ''],
  faint: ['2', '2'],
  strong: ['1', '1'],
  accent: ['36', ''],
  title: ['1;36', '1'],
  good: ['32', ''],
  warn: ['33', ''],
  bad: ['31', ''],
  alarm: ['1;30;43', '1;7'],
  chosen: ['7', '7'],
  ours: ['32', ''],
  theirs: ['36', ''],
  oursWord: ['30;42', '7'],
  theirsWord: ['30;46', '7'],
  baseWord: ['4', '4'],
} as const;

export type Tone = keyof typeof TONES;

export interface Span {
  text: string;
  tone: Tone;
}

/** One row of the screen, or a part of one. */
export type Line = Span[];

/** All text reaches the screen through here, so that outside text loses its escape codes. */
export function span(text: string, tone: Tone = 'plain'): Span {
  return { text: stripControlCodes(text).replace(/[\t\n\u2028\u2029]+/g, ' '), tone };
}

export function gap(columns: number): Span {
  return { text: ' '.repeat(Math.max(0, columns)), tone: 'plain' };
}

export function textOf(line: Line): string {
  return line.map(({ text }) => text).join('');
}

export function lineWidth(line: Line): number {
  return line.reduce((sum, { text }) => sum + widthOf(text), 0);
}

/** Exactly `columns` wide: padded, or cut with an ellipsis. */
export function fit(line: Line, columns: number): Line {
  const fitted: Line = [];
  let room = columns;
  for (const { text, tone } of line) {
    if (room <= 0) break;
    let part = head(text, room);
    if (part.text.length < text.length) {
      part = head(text, room - 1);
      return [...fitted, { text: `${part.text}…`, tone }, gap(room - part.width - 1)];
    }
    fitted.push({ text, tone });
    room -= part.width;
  }
  return room > 0 ? [...fitted, gap(room)] : fitted;
}

/** At most `columns` wide, and with no blank end. */
export function clip(line: Line, columns: number): Line {
  const fitted = fit(line, columns);
  return fitted.slice(
    0,
    fitted.findLastIndex(({ text, tone }) => tone !== 'plain' || text.trim() !== '') + 1,
  );
}

/** A table's cell, and the space after it. */
export function cell(text: string, columns: number, tone?: Tone): Line {
  return [...fit([span(text, tone)], columns), gap(2)];
}

/** `right` keeps its place at the edge, and `left` gives way. */
export function spread(left: Line, right: Line, columns: number): Line {
  return fit([...fit(left, columns - lineWidth(right) - 1), gap(1), ...right], columns);
}

export function retone(line: Line, tone: Tone): Line {
  return line.map(({ text }) => ({ text, tone }));
}

export function toAnsi(line: Line, hasColour: boolean): string {
  let row = '';
  let current = '';
  for (const { text, tone } of line) {
    const codes = TONES[tone][hasColour ? 0 : 1];
    if (codes !== current) row += codes === '' ? '\x1b[0m' : `\x1b[0;${codes}m`;
    current = codes;
    row += text;
  }
  return current === '' ? row : `${row}\x1b[0m`;
}
