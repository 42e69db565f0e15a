import { lineWarnings } from '../line-warnings.js';
import { titleSaysDone, titleSaysOpen } from '../status/in-title.js';
import { statusOf } from '../status/status.js';
import { type BodyStatus, bodyStatus, statusOnLine } from './body-status.js';
import type { ItemBlock } from './item-block.js';
import { boxMark, type DoneMark, marksIn, wordMark } from './marks.js';
import type { StatusRow } from './table/find.js';
import { setStatus } from './table/status-cell.js';

/** The rows of a summary table, by the line of the heading that each is about. */
export type RowsByLine = Map<number, StatusRow>;

/**
 * Whether an item is done, and how to change that. The nearest mark decides: the box, the title, the lines `below`,
 * a summary table, and last the section.
 */
export function taskMark(
  lines: string[],
  block: ItemBlock,
  below: string[],
  bodyStart: number,
  rows: RowsByLine,
  path: string,
): { mark: DoneMark; skipped?: string; warnings: string[] } {
  const { start, text, box } = block;
  if (box) {
    const saysDone =
      !box.isDone &&
      /^\s*[-*+]\s+[^[\s]/.test(below[0] ?? '') &&
      statusOnLine(below[0] ?? '')?.state === 'done';
    return {
      mark: boxMark(start, box),
      warnings: lineWarnings(
        lines,
        saysDone ? [bodyStart] : [],
        'is below an open box. The item counts as open.',
        path,
      ),
    };
  }

  const body = bodyStatus(below);
  const mark = wordMark(block, isImpliedDone(block, body, rows));
  const isCrossed = mark.isDone && statusOf(text)?.state === 'open' && /^\P{L}/u.test(text);
  const doubtfulLine = isCrossed
    ? start
    : body?.doubtfulLine === undefined
      ? []
      : bodyStart + body.doubtfulLine;
  const doubtful = marksIn(text).isDone === undefined ? [doubtfulLine].flat() : [];
  const row = rows.get(start);
  const result = row ? withRow(lines, mark, row) : mark;
  const dropped = [body?.status, row?.status].find((status) => status?.state === 'skipped');
  return {
    mark: result,
    skipped: dropped && `it is ${dropped.word?.toLowerCase()}`,
    warnings: lineWarnings(
      lines,
      doubtful,
      `is unclear as a status. The item counts as ${result.isDone ? 'done' : 'open'}.`,
      path,
    ),
  };
}

function isImpliedDone(
  { text, section }: ItemBlock,
  body: BodyStatus | undefined,
  rows: RowsByLine,
): boolean {
  const title = text.replace(/ \[(?:DONE|TODO)\]$/, '');
  if (titleSaysOpen(title)) return body?.isDone ?? false;
  if (titleSaysDone(title) || body?.isDone) return true;
  if (body?.status) return false;
  const phaseRow = rows.get(section?.within.phase?.line ?? -1);
  return section?.within.completed !== undefined || (!body && phaseRow?.status?.state === 'done');
}

/** The row's status is the item's mark too, and the one that a tick changes. */
function withRow(lines: string[], own: DoneMark, row: StatusRow): DoneMark {
  const isRowDone = row.status?.state === 'done';
  return {
    isDone: own.isDone || isRowDone,
    set: (isDone) => [
      ...(isRowDone === isDone ? [] : [setStatus(lines, row, isDone)]),
      ...(own.isDone && !isDone ? own.set(false) : []),
    ],
  };
}
