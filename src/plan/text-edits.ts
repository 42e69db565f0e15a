import type { Position, SavedText } from '../base/encoding.js';
import type { TextEdit } from './format.js';

/** The lines from `start` up to `end`. */
export interface Span {
  start: number;
  end: number;
}

/** `bytes` with the edits, of which only deletions may overlap, and whether any other byte has changed its place. */
export function applyEdits(
  bytes: Uint8Array,
  saved: SavedText,
  edits: TextEdit[],
): { bytes: Uint8Array; hasMoved: boolean } {
  const splices = edits
    .map(({ from, to, text }) => ({
      start: saved.byteOffset(from),
      end: saved.byteOffset(to),
      insert: saved.encode(text),
    }))
    .sort((a, b) => a.start - b.start || a.end - b.end);
  const parts: Uint8Array[] = [];
  let copied = 0;
  for (const { start, end, insert } of splices) {
    parts.push(bytes.subarray(copied, start), insert);
    copied = Math.max(copied, end);
  }
  parts.push(bytes.subarray(copied));
  return {
    bytes: Buffer.concat(parts),
    hasMoved: splices.some(({ start, end, insert }) => insert.length !== end - start),
  };
}

export function replaceInLine(line: number, column: number, length: number, text: string): TextEdit {
  return { from: { line, column }, to: { line, column: column + length }, text };
}

/** Inserts `text` at the end of a line. */
export function insertAfter(lines: string[], line: number, text: string): TextEdit {
  return { from: endOf(lines, line), to: endOf(lines, line), text };
}

export function replaceLines(lines: string[], start: number, end: number, next: string[]): TextEdit {
  return { from: { line: start, column: 0 }, to: endOf(lines, end - 1), text: next.join('\n') };
}

/** Takes out whole lines, and leaves no doubled blank line where they were. */
export function removeLines(lines: string[], spans: Span[]): TextEdit[] {
  const joined: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = joined.at(-1);
    if (last && lines.slice(last.end, start).every(isBlank)) last.end = end;
    else joined.push({ start, end });
  }
  return joined.map(({ start, end }) => {
    const first = isBlank(lines[start - 1]) && isBlank(lines[end]) ? start - 1 : start;
    if (end < lines.length)
      return { from: { line: first, column: 0 }, to: { line: end, column: 0 }, text: '' };
    const from = first > 0 ? endOf(lines, first - 1) : { line: 0, column: 0 };
    return { from, to: endOf(lines, end - 1), text: '' };
  });
}

export function isBlank(line: string | undefined): boolean {
  return line?.trim() === '';
}

function endOf(lines: string[], line: number): Position {
  return { line, column: lines[line]?.length ?? 0 };
}
