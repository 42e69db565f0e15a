import type { TextEdit } from '../format.js';
import { replaceInLine } from '../text-edits.js';

/** All up to the mark, the mark, Kiro's star for "optional", and the space before a title. `[x](…)` is a link. */
export const BOX = /^(\s*(?:(?:[-*+]|\d+[.)]|#{1,6})\s+)\[)([ xX~/-])\](?![([])(\\?\*(?=\s))?\s*(?=\S)/;
export const STATUS_LINE = /^\s*(?:[-*+]\s+)?[*_]*status[*_]*:[*_]*(.*)$/i;

const DONE = '(?:DONE|COMPLETED?)';
const CHECK = '[✅✔✓☑]\\ufe0f?';
const BRACKETED = '[[(](?:DONE|[Dd]one|COMPLETED?|[Cc]ompleted?|TODO)[\\])]';
const LEADING = new RegExp(`^(?:(?:${CHECK}|${BRACKETED}|${DONE}:)\\s*)+`, 'u');
const TRAILING = new RegExp(
  `(?:(?:\\s[-–—])?\\s?(?:\\*\\*)?(?:${CHECK}|${BRACKETED}|(?<=[\\s*])${DONE})(?:\\*\\*)?){1,3}$`,
  'u',
);
const STRUCK = /^((?:\S+\s){0,2}?)~~(.+)~~$/;

/** Splits the done marks from the text of an item that has no box. `[TODO]` at the end overrides any other mark. */
export function marksIn(line: string): { text: string; isDone?: boolean } {
  const text = line.replace(LEADING, '').replace(TRAILING, '').replace(STRUCK, '$1$2').trim();
  if (text === line.trim() || text === '') return { text: line.trim() };
  return { text, isDone: !/^\[TODO\]|\[TODO\]$/.test(line) || line.endsWith('[DONE]') };
}

export interface DoneMark {
  isDone: boolean;
  set(isDone: boolean): TextEdit;
}

export function boxMark(line: number, column: number, mark: string): DoneMark {
  return { isDone: /x/i.test(mark), set: (isDone) => replaceInLine(line, column, 1, isDone ? 'x' : ' ') };
}

/**
 * The mark at the end of `text`, which starts at `column`. `isImplied` is set if the section or the body says
 * "done".
 */
export function wordMark(line: number, column: number, text: string, isImplied: boolean): DoneMark {
  const bare = text.replace(/ \[(?:DONE|TODO)\]$/, '');
  const isDoneBare = marksIn(bare).isDone ?? isImplied;
  return {
    isDone: marksIn(text).isDone ?? isImplied,
    set(isDone) {
      const word = isDone ? ' [DONE]' : ' [TODO]';
      return replaceInLine(
        line,
        column + bare.length,
        text.length - bare.length,
        isDone === isDoneBare ? '' : word,
      );
    },
  };
}

/** Whether the lines below a title say that it is done: by a status, or with every box ticked. */
export function bodySaysDone(lines: string[]): boolean {
  const status = lines.map((line) => STATUS_LINE.exec(line)?.[1]).find((value) => value !== undefined);
  if (status !== undefined) return /^[^\p{L}]*(?:done|completed?)\b|^\s*[✅✔✓]/iu.test(status);
  const marks = lines.flatMap((line) => BOX.exec(line)?.[2] ?? []);
  return marks.length > 0 && marks.every((mark) => /x/i.test(mark));
}
