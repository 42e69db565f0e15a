import { diffWordsWithSpace } from 'diff';
import { stripControlCodes } from '../../base/text.js';
import type { Line, Tone } from '../../report/terminal/line.js';

/** Past this many differing words, marks would cover most of the text, and take long to find. */
const MAX_EDITS = 400;

/** A text's lines, with the words marked that are not in each of `others`. */
export function markWords(text: string, others: string[], tone: Tone, markTone: Tone): Line[] {
  const shown = printable(text);
  const isMarked = new Uint8Array(shown.length);
  for (const other of others) {
    let offset = 0;
    for (const { value, added, removed } of diffWordsWithSpace(printable(other), shown, {
      maxEditLength: MAX_EDITS,
    }) ?? []) {
      if (added) isMarked.fill(1, offset, offset + value.length);
      if (!removed) offset += value.length;
    }
  }
  // The diff counts the indent after an added line as added, where it is the added line's own.
  for (const { index, 0: indent } of shown.matchAll(/\n +/g))
    if (isMarked[index]) isMarked.fill(0, index, index + indent.length);
  let start = 0;
  return (text === '' ? [] : shown.split('\n')).map((row) => {
    const line: Line = [];
    for (let from = 0, to = 1; from < row.length; to++) {
      if (to < row.length && isMarked[start + to] === isMarked[start + from]) continue;
      line.push({ text: row.slice(from, to), tone: isMarked[start + from] ? markTone : tone });
      from = to;
    }
    start += row.length + 1;
    return line;
  });
}

export function printable(text: string): string {
  return stripControlCodes(text).replace(/\n$/, '').replaceAll('\t', '    ');
}
