import type { TextEdit } from '../format.js';
import { OPEN_SIGN } from '../status/status.js';
import { replaceInLine } from '../text-edits.js';
import type { Box } from './box.js';

const DONE = '(?:DONE|COMPLETED?)';
const CHECK = '[✅✔✓☑]\\ufe0f?';
const BRACKETED = '[[(](?:DONE|[Dd]one|COMPLETED?|[Cc]ompleted?|TODO)[\\])]';
const LEADING = new RegExp(`^(?:(?:${CHECK}|${BRACKETED}|${DONE}:)\\s*)+`, 'u');
const TRAILING = new RegExp(
  `(?:(?:\\s[-–—])?\\s?(?:\\*\\*)?(?:${CHECK}|${BRACKETED}|(?<=[\\s*])${DONE})(?:\\*\\*)?){1,3}$`,
  'u',
);
const LEADING_OPEN = new RegExp(`^${OPEN_SIGN}`, 'u');
const STRUCK = /^((?:\S+\s){0,2}?)~~(.+)~~$/;

/** Splits the done marks from the text of an item that has no box. `[TODO]` at the end overrides any other mark. */
export function marksIn(line: string): { text: string; isDone?: boolean } {
  const unsigned = line.replace(LEADING_OPEN, '').trim();
  const text = unsigned.replace(LEADING, '').replace(TRAILING, '').replace(STRUCK, '$1$2').trim();
  if (text === line.trim() || text === '') return { text: line.trim() };
  if (text === unsigned) return { text, isDone: false };
  return { text, isDone: !/^\[TODO\]|\[TODO\]$/.test(line) || line.endsWith('[DONE]') };
}

export interface DoneMark {
  isDone: boolean;
  set(isDone: boolean): TextEdit[];
}

interface MarkedLine {
  start: number;
  column: number;
  text: string;
  keepsSign?: boolean;
}

export function boxMark(line: number, { column, mark, isDone }: Box): DoneMark {
  return { isDone, set: (done) => [replaceInLine(line, column, mark.length, done ? 'x' : ' ')] };
}

/**
 * The mark at the end of `text`, which starts at `column`. `isImplied` is set if the section or the body says
 * "done".
 */
export function wordMark({ start: line, column, text, keepsSign }: MarkedLine, isImplied: boolean): DoneMark {
  const bare = text.replace(/ \[(?:DONE|TODO)\]$/, '');
  const isDoneBare = marksIn(bare).isDone ?? isImplied;
  return {
    isDone: marksIn(text).isDone ?? isImplied,
    set(isDone) {
      // A sign such as "🚧" is the mark, and gives way to a check mark.
      const sign = isDone && !keepsSign && bare === text && LEADING_OPEN.exec(text)?.[0];
      if (sign) return [replaceInLine(line, column, sign.length, '✅')];
      const word = isDone ? ' [DONE]' : ' [TODO]';
      return [
        replaceInLine(
          line,
          column + bare.length,
          text.length - bare.length,
          isDone === isDoneBare ? '' : word,
        ),
      ];
    },
  };
}
