import type { TextEdit } from '../../format.js';
import { statusOf } from '../../status/status.js';
import { ENGLISH } from '../../status/words.js';
import { replaceInLine } from '../../text-edits.js';
import type { StatusRow, StatusTable } from './find.js';

type Marks = Record<'done' | 'open', string>;

const marksByTable = new WeakMap<StatusTable, Marks>();

/** Changes the sign and the word of a row's status, and keeps any remark after them. */
export function setStatus(
  lines: string[],
  { table, line, cells, status }: StatusRow,
  isDone: boolean,
): TextEdit {
  const mark = statusText(table, isDone);
  const cell = cells[table.columns.status];
  if (!cell) {
    const text = lines[line]?.trimEnd() ?? '';
    const missing = `${text.endsWith('|') ? '' : ' |'}${' |'.repeat(table.columns.status - cells.length)}`;
    return replaceInLine(line, text.length, 0, `${missing} ${mark} |`);
  }
  const { start = 0, end = cell.text.length } = status ?? {};
  const after = statusOf(cell.text.slice(0, start) + mark + cell.text.slice(end));
  return after?.state === (isDone ? 'done' : 'open')
    ? replaceInLine(line, cell.column + start, end - start, mark)
    : replaceInLine(line, cell.column, cell.text.length, mark);
}

/** As the table already writes that state, or else in the language and style of its first status. */
export function statusText(table: StatusTable, isDone: boolean): string {
  const marks = marksByTable.get(table) ?? { done: markFor(table, 'done'), open: markFor(table, 'open') };
  marksByTable.set(table, marks);
  return isDone ? marks.done : marks.open;
}

function markFor({ rows, columns }: StatusTable, state: keyof Marks): string {
  const marks = rows.flatMap(({ cells, status }) =>
    status ? { status, text: cells[columns.status]?.text.slice(status.start, status.end) ?? '' } : [],
  );
  // A new row is not yet in progress or blocked, so only a done mark is copied.
  const same = marks.find(
    ({ status, text }) => state === 'done' && status.state === state && !/[*_`]/.test(text),
  );
  if (same) return same.text;
  const { status, text = 'Done' } = marks[0] ?? {};
  if (text.startsWith('[')) return state === 'done' ? '[x]' : '[ ]';
  if (text.endsWith('%')) return state === 'done' ? '100%' : '0%';
  const hasSign = /^[^\p{L}:]/u.test(text);
  const sign = state === 'done' ? '✅' : '⬜';
  if (hasSign && !status?.word) return sign;
  const word = inCaseOf(status?.word ?? text, (status?.language ?? ENGLISH)[state].split(',')[0] ?? '');
  return hasSign ? `${sign} ${word}` : word;
}

function inCaseOf(model: string, word: string): string {
  if (model === model.toLowerCase()) return word;
  return model === model.toUpperCase() ? word.toUpperCase() : word.charAt(0).toUpperCase() + word.slice(1);
}
