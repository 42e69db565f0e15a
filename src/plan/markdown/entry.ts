import type { PlanEntry, TextEdit } from '../format.js';
import { insertAfter, isBlank, removeLines, replaceInLine, replaceLines } from '../text-edits.js';
import { dropFromProse } from './dependencies.js';
import { type Field, fieldWords } from './fields.js';
import { detailOf, type MarkdownTask } from './task.js';
import { labelText } from './title.js';
import { itemLines } from './write.js';

interface ResolvedOrder {
  id: string;
  after: string[];
  stage?: number;
  keepsPhases: boolean;
}

/** A task as an item, with the ways to change its lines. */
export function taskEntry(
  lines: string[],
  task: MarkdownTask,
  { id, after, stage, keepsPhases }: ResolvedOrder,
): PlanEntry {
  const { block, body, own, tests, skipped } = task;
  const parts = [task, ...tests];
  const done = parts.every(({ mark }) => mark.isDone);
  const head = lines[block.start] ?? '';
  const indent = block.depth ? '' : (/^\s*\S+\s/.exec(head)?.[0] ?? '').replace(/\S/g, ' ');
  const bullet = /^\s*([-*+])/.exec(head)?.[1] ?? '-';
  return {
    id,
    explicitId: task.explicitId,
    line: block.start,
    fieldLines: { id: body.fieldLines.id, after: body.fieldLines.after ?? task.mentions[0]?.line },
    fields: {
      title: task.title,
      done,
      detail: [plainDetail(task), ...tests.map(testDetail)].filter(Boolean).join('\n\n'),
      ...body.fields,
      after,
      ...(stage !== undefined && { stage }),
      ...(skipped && !done && { skipped }),
    },
    mark: (isDone) =>
      parts.filter(({ mark }) => mark.isDone !== isDone).flatMap(({ mark }) => mark.set(isDone)),
    rewrite(item) {
      // An open item with no box needs "[TODO]" in a completed section, or it would be read as done.
      const reopened = !block.box && block.section?.within.completed ? '[TODO] ' : '';
      const mark = block.isAmongBoxes ? '[ ] ' : reopened;
      const lead =
        head.slice(0, block.column) + mark + (block.label ? labelText(block.label) : '') + task.tags;
      const next = itemLines(item, {
        lead,
        indent,
        bullet,
        keepsPhases,
        showsId: task.label === id && !body.explicitId && !block.ownSection,
      });
      const gap = own.end < block.end ? [''] : [];
      return [...removeTasks(lines, tests), replaceLines(lines, own.start, own.end, [...next, ...gap])];
    },
    writeId: (writtenId) =>
      writtenId === task.label && !block.ownSection
        ? []
        : [
            insertAfter(
              lines,
              task.bodyStart - 1,
              `\n${idFieldIndent(lines, task, indent)}${bullet} id: ${writtenId}${block.depth && !isBlank(lines[task.bodyStart]) ? '\n' : ''}`,
            ),
          ],
    dropDependencies: (gone) =>
      parts.flatMap((part) => [
        ...part.body.spans.flatMap((field) => dropFromField(lines, field, gone)),
        ...part.mentions.flatMap((mention) => dropFromProse(mention, gone, lines)),
      ]),
  };
}

export function removeTasks(lines: string[], tasks: MarkdownTask[]): TextEdit[] {
  const parts = tasks.flatMap((task) => [task, ...task.tests]);
  // Put a blank line before prose that stays, or it would become part of the item above.
  const gaps = parts.filter(({ own, block }) => own.end < block.end && lines[own.start - 1]?.trim());
  return [
    ...removeLines(
      lines,
      parts.map(({ own }) => own),
    ),
    ...gaps.map(({ own }) => replaceInLine(own.end, 0, 0, '\n')),
  ];
}

/** Indents a new field like the item's other bullets. Otherwise Markdown would nest one under the other. */
function idFieldIndent(lines: string[], { bodyStart, own, block }: MarkdownTask, usual: string): string {
  const first = lines.slice(bodyStart, own.end).find((line) => !isBlank(line));
  return (!block.depth && /^\s+/.exec(first ?? '')?.[0]) || usual;
}

function plainDetail(task: MarkdownTask): string {
  const understood = task.mentions.filter(({ isAside, parts }) => !isAside && parts.every(({ ids }) => ids));
  return detailOf(task, [
    ...task.body.spans,
    ...understood.map(({ line }) => ({ start: line, end: line + 1 })),
  ]);
}

function testDetail(test: MarkdownTask): string {
  return `Write this test first, and make it pass (${test.label}): ${test.title}\n${plainDetail(test)}`.trimEnd();
}

function dropFromField(lines: string[], field: Field, gone: Set<string>): TextEdit[] {
  const after = fieldWords([field], 'after');
  const kept = after.filter((id) => !gone.has(id));
  if (kept.length === after.length) return [];
  if (kept.length === 0) return removeLines(lines, [field]);
  const name = /^[^:]*:\**/.exec(lines[field.start] ?? '')?.[0];
  return [replaceLines(lines, field.start, field.end, [`${name} ${kept.join(', ')}`])];
}
