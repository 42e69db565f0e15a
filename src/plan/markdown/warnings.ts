import { groupBy } from '../../base/group-by.js';
import { listOf, oneLine, plural } from '../../base/text.js';
import { fileAndLine } from '../format.js';
import type { Outline } from './outline.js';
import type { MarkdownTask } from './task.js';

const ANYTHING_LIKE_A_BOX = /^[\s>]*(?:[-*+]|\d+[.)])\s*\[[ xX~/-]{0,2}\](?![([])/;

/** Warns wherever the file is ambiguous, and says which interpretation was used. */
export function readingWarnings(
  lines: string[],
  outline: Outline,
  tasks: MarkdownTask[],
  format: string,
  path: string,
): string[] {
  const once = (some: MarkdownTask[], text: (first: MarkdownTask) => string): string[] =>
    some[0] ? [`${fileAndLine(path, some[0].block.start)}: ${text(some[0])}`] : [];
  const openInCompleted = tasks.filter(
    ({ block, mark }) => block.box && !mark.isDone && block.section?.within.completed,
  );
  const oddMarks = format === 'kiro' ? [] : tasks.filter(({ block }) => /[~/-]/.test(block.box?.mark ?? ''));
  const repeats = [...groupBy(tasks, ({ label }) => label)].flatMap(([label, same]) =>
    label ? same.slice(1, 2) : [],
  );
  return [
    ...once(tasks, () => shapeWarning(lines, outline)).filter(() => outline.shape !== 'boxes'),
    ...tasks.flatMap((task) => [...task.warnings, ...mentionWarnings(task, path)]),
    ...[...groupBy(openInCompleted, ({ block }) => block.section?.within.completed)].flatMap(
      ([section, open]) =>
        once(
          open,
          () => `"${oneLine(section?.text ?? '')}" reads as done, but holds open boxes. They count as open.`,
        ),
    ),
    ...once(oddMarks, ({ block }) => `"[${block.box?.mark}]" counts as open.`),
    ...repeats.flatMap((task) =>
      once([task], () => `"${task.label}" is used again. A dependency on it means the first.`),
    ),
    ...tasks.flatMap(({ tests, label }) =>
      once(
        tests,
        () =>
          `a failing test can't land alone, so ${label} includes ${listOf(
            tests.map((test) => test.label ?? test.title),
            6,
          )}.`,
      ),
    ),
    ...strayBoxWarnings(lines, outline, path),
    ...(tasks.length === 0 && lines[0]?.startsWith('```')
      ? [
          `${fileAndLine(path, 0)}: the file starts with a code fence. If the plan is inside it, remove the fence.`,
        ]
      : []),
  ];
}

function shapeWarning(lines: string[], { shape, blocks }: Outline): string {
  const hasBoxes = blocks.some(({ start, end }) =>
    lines.slice(start + 1, end).some((line) => ANYTHING_LIKE_A_BOX.test(line)),
  );
  const subject = plural(blocks.length, shape === 'headings' ? 'labelled heading' : 'bullet');
  return `the items were taken from ${subject}${hasBoxes ? ', and the boxes below them as criteria' : ', as no box is one'}.`;
}

function mentionWarnings({ mentions }: MarkdownTask, path: string): string[] {
  return mentions.flatMap(({ line, parts }) => {
    const unknown = parts.filter(({ ids }) => !ids).map(({ text }) => `"${oneLine(text, 60)}"`);
    return unknown.length > 0
      ? `${fileAndLine(path, line)}: no item goes by ${listOf(unknown)}, so nothing waits for it.`
      : [];
  });
}

function strayBoxWarnings(lines: string[], { blocks }: Outline, path: string): string[] {
  const isStray = lines.map((line) => ANYTHING_LIKE_A_BOX.test(line));
  for (const { start, end } of blocks) isStray.fill(false, start, end);
  const count = isStray.filter(Boolean).length;
  if (count === 0) return [];
  const subject = count === 1 ? 'this box is not an item' : `this box and ${count - 1} more are not items`;
  return [
    `${fileAndLine(path, isStray.indexOf(true))}: ${subject}. Boxes in code, comments, quotes, nested lists and lists of criteria are left out, as are placeholders.`,
  ];
}
