import type { LineRange } from '../text-edits.js';
import { dedent, indentOf } from './blocks.js';
import { boxOf } from './box.js';
import { withoutCode } from './code.js';
import { type ProseDependency, proseDependenciesIn } from './dependencies.js';
import { type ItemBody, readFields } from './fields.js';
import type { ItemBlock } from './item-block.js';
import { withoutFence } from './literal.js';
import { type DoneMark, marksIn } from './marks.js';
import { skipReason } from './sections.js';
import { type RowsByLine, taskMark } from './task-mark.js';
import { DEPENDS_ASIDE, TAGS, unquoteTitle } from './title.js';

/** A block that was taken as an item. */
export interface MarkdownTask {
  block: ItemBlock;
  title: string;
  label?: string;
  explicitId?: string;
  /** spec-kit's tags, as written. */
  tags: string;
  mark: DoneMark;
  skipped?: string;
  /** The lines below the title, and where in the file they start. */
  below: string[];
  bodyStart: number;
  /** The task's lines, without unindented prose that follows with no blank line. */
  own: LineRange;
  body: ItemBody;
  mentions: ProseDependency[];
  /** The "write a failing test" tasks that were merged into this one. */
  tests: MarkdownTask[];
  warnings: string[];
}

/** An unindented line that doesn't start a sentence continues the title. */
const CONTINUATION = /^[\p{Ll}\p{Lo}(]|^`(?!``)/u;

export function readTask(lines: string[], block: ItemBlock, rows: RowsByLine, path: string): MarkdownTask {
  const { start, end, box, label, section } = block;
  const isHeading = block.depth !== undefined;
  let bodyStart = start + 1;
  while (!isHeading && bodyStart < end && CONTINUATION.test(lines[bodyStart] ?? '')) bodyStart++;
  let ownEnd = end;
  while (
    !isHeading &&
    ownEnd > bodyStart &&
    /^[^\s-]/.test(lines[ownEnd - 1] ?? '') &&
    !boxOf(lines[ownEnd - 1] ?? '') &&
    !/^[*+]\s|^\d+[.)]\s/.test(lines[ownEnd - 1] ?? '')
  )
    ownEnd--;

  const indented = lines.slice(bodyStart, end);
  const hasFlushSubtasks = indented.some((line) => boxOf(line) && indentOf(line) === 0);
  const below = isHeading ? indented : hasFlushSubtasks ? withFlushSubtasks(indented) : dedent(indented);
  const prose = withoutCode(below);
  const body = readFields(below, bodyStart, path);

  const text = label?.rest ?? (box ? block.text : marksIn(block.text).text);
  const tags = (label?.kind === 'serial' && TAGS.exec(text)?.[0]) || '';
  const written = [
    text.slice(tags.length),
    ...lines.slice(start + 1, bodyStart).map((line) => line.trim()),
  ].join(' ');
  const title = unquoteTitle(written);
  const hasAside = title === written && label !== undefined && DEPENDS_ASIDE.test(block.text);

  const { mark, warnings, skipped: skippedByStatus } = taskMark(lines, block, below, bodyStart, rows, path);
  const skipped =
    skippedByStatus ??
    skipReason((!body.explicitId && block.ownSection) || section) ??
    (box?.isStarred ? 'it is marked optional' : undefined);
  return {
    block,
    title: (hasAside && title.replace(DEPENDS_ASIDE, '').replace(/ {2,}/g, ' ').trim()) || title,
    label: label?.name,
    explicitId: body.explicitId,
    tags,
    mark,
    skipped,
    below,
    bodyStart,
    own: { start, end: ownEnd },
    body,
    mentions: proseDependenciesIn(lines, hasAside ? start : undefined, prose, bodyStart),
    tests: [],
    warnings: [...body.warnings, ...warnings],
  };
}

/** The lines below the title, except the `taken` ranges, which count lines from the top of the file. */
export function detailOf({ below, bodyStart }: MarkdownTask, taken: LineRange[]): string {
  const isDetail = below.map(() => true);
  for (const { start, end } of taken) isDetail.fill(false, start - bodyStart, end - bodyStart);
  const text = below.filter((_, at) => isDetail[at]).join('\n');
  return withoutFence(text.replace(/^\n+/, '').trimEnd());
}

/** Only the parent's own lines lose their indentation: the rest belong to its unindented subtasks. */
function withFlushSubtasks(lines: string[]): string[] {
  const first = lines.findIndex((line) => boxOf(line) && indentOf(line) === 0);
  return dedent(lines).map((line, at) =>
    at > first && line && indentOf(lines[at] ?? '') > 0 ? `  ${line}` : line,
  );
}
