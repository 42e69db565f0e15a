import type { PlanEntry, TextEdit } from '../format.js';
import { insertAfter, removeLines, replaceInLine } from '../text-edits.js';
import { removeTasks } from './entry.js';
import { sectionsHolding } from './item-block.js';
import type { Outline } from './outline.js';
import { describesWork } from './section-items.js';
import { rowsBySection } from './table/links.js';
import type { MarkdownTask } from './task.js';

/** Takes items out so that what is left reads as before. `entries` are those of `tasks`, in the same order. */
export function removeItems(
  lines: string[],
  outline: Outline,
  tasks: MarkdownTask[],
  entries: PlanEntry[],
  gone: PlanEntry[],
): TextEdit[] {
  const starts = new Set(gone.map(({ line }) => line));
  const leaving = tasks.filter(({ block }) => starts.has(block.start));
  const rows = [...rowsBySection(outline.tables, outline.sections)].flatMap(([section, { line }]) =>
    starts.has(section.line) ? { start: line, end: line + 1 } : [],
  );
  const edits = [
    ...removeTasks(lines, leaving),
    ...removeLines(lines, rows),
    ...closeEmptiedPhases(lines, tasks, leaving),
    ...keepLastSection(tasks, entries, starts),
  ];
  if (gone.length < tasks.length || !outline.hasOtherCandidates) return edits;
  // Leave a placeholder box: with none, the file's notes would be read as items.
  const { line = 0, column = 0 } = edits[0]?.from ?? {};
  return [replaceInLine(line, column, 0, `${column ? '\n' : ''}- [ ] None\n`), ...edits];
}

/** One phase alone is no series, and needs an `id` to stay an item. */
function keepLastSection(tasks: MarkdownTask[], entries: PlanEntry[], goneStarts: Set<number>): TextEdit[] {
  const sections = tasks.filter(({ block }) => block.ownSection);
  const [sole, second] = sections.filter(({ block }) => !goneStarts.has(block.start));
  if (!sole || second || sections.length === 1 || sole.skipped || sole.body.explicitId) return [];
  const entry = entries[tasks.indexOf(sole)];
  return entry?.writeId(entry.id) ?? [];
}

/** Writes "None." in each phase that loses its last item, or its remaining text would be read as one. */
function closeEmptiedPhases(lines: string[], tasks: MarkdownTask[], leaving: MarkdownTask[]): TextEdit[] {
  const gone = new Set(leaving);
  const kept = sectionsHolding(tasks.filter((task) => !gone.has(task)).map(({ block }) => block));
  const rest = [...lines];
  for (const { own } of leaving.flatMap((task) => [task, ...task.tests])) rest.fill('', own.start, own.end);
  return [...sectionsHolding(leaving.map(({ block }) => block))]
    .filter(
      (section) =>
        section.ordinal &&
        kept.size > 0 &&
        !kept.has(section) &&
        describesWork(rest.slice(section.line + 1, section.end)),
    )
    .map(({ line }) => insertAfter(lines, line, '\n\nNone.'));
}
