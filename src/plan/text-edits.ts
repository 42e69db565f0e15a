import type { TextEdit } from './format.js';
import { type Position, TextFile } from './text-file.js';

/** The lines from `start` up to `end`. */
export interface LineRange {
  start: number;
  end: number;
}

/** Replaces the bytes from `start` up to `end`. */
export interface Splice {
  start: number;
  end: number;
  insert: Uint8Array;
}

/**
 * Applies `edits` to `bytes`. Only deletions may overlap.
 * A file whose encoding cannot hold the new text is converted to UTF-8, so that no character is lost.
 */
export function applyEdits(bytes: Uint8Array, file: TextFile, edits: TextEdit[]): Uint8Array {
  if (edits.every(({ text }) => file.canEncode(text))) return applySplices(bytes, toSplices(file, edits));
  const converted = file.toUtf8();
  return applyEdits(converted, new TextFile(converted), edits);
}

/** The edits in the file's bytes, first to last. */
export function toSplices(file: TextFile, edits: TextEdit[]): Splice[] {
  return edits
    .map(({ from, to, text }) => ({
      start: file.byteOffset(from),
      end: file.byteOffset(to),
      insert: file.encode(text),
    }))
    .sort((a, b) => a.start - b.start || a.end - b.end);
}

export function applySplices(bytes: Uint8Array, splices: Splice[]): Uint8Array {
  const parts: Uint8Array[] = [];
  let copied = 0;
  for (const { start, end, insert } of splices) {
    parts.push(bytes.subarray(copied, start), insert);
    copied = Math.max(copied, end);
  }
  parts.push(bytes.subarray(copied));
  return Buffer.concat(parts);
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
export function removeLines(lines: string[], spans: LineRange[]): TextEdit[] {
  const joined: LineRange[] = [];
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
