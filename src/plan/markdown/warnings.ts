import { groupBy } from '../../base/group-by.js';
import { listOf, oneLine, plural } from '../../base/text.js';
import { fileAndLine } from '../format.js';
import { lineWarnings } from '../line-warnings.js';
import { boxOf } from './box.js';
import { dependencyWarnings } from './dependencies.js';
import { openWorkWarnings } from './open-work.js';
import type { Outline } from './outline.js';
import { isCommitStep } from './section-items.js';
import type { MarkdownTask } from './task.js';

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
  const open = tasks.filter(({ mark }) => !mark.isDone);
  const usualMarks = format === 'kiro' ? /^[ ~/-]$/ : /^ $/;
  const oddMarks = open.filter(({ block }) => block.box && !usualMarks.test(block.box.mark));
  const isMixed = outline.shape === 'boxes' || outline.blocks.some(({ ownSection }) => !ownSection);
  const startsOf = (some: MarkdownTask[]): number[] => some.map(({ block }) => block.start);
  const items = tasks
    .flatMap((task) => [task, ...task.tests])
    .map(({ block, mark }) => ({ ...block, isDone: mark.isDone }));
  const repeats = [...groupBy(tasks, ({ label }) => label)].flatMap(([label, same]) =>
    label ? same.slice(1, 2) : [],
  );
  return [
    ...once(tasks, () => shapeWarning(lines, outline)).filter(() => outline.shape !== 'boxes'),
    ...openWorkWarnings(lines, outline, items, path),
    ...lineWarnings(
      lines,
      startsOf(open.filter(({ block }) => block.ownSection && isMixed)),
      'is one item, with all that is below it.',
      path,
      1,
    ),
    ...lineWarnings(
      lines,
      startsOf(open.filter(({ block }) => block.box && isCommitStep(block))),
      'looks like a step of another item, but counts as an item. Indent it to make it a step.',
      path,
      1,
    ),
    ...tasks.flatMap((task) => [...task.warnings, ...dependencyWarnings(task.mentions, path)]),
    ...[...groupBy(openInCompleted, ({ block }) => block.section?.within.completed)].flatMap(
      ([section, open]) =>
        once(
          open,
          () => `"${oneLine(section?.text ?? '')}" reads as done, but holds open boxes. They count as open.`,
        ),
    ),
    ...[...groupBy(oddMarks, ({ block }) => block.box?.mark)].flatMap(([mark, same]) =>
      once(same, () => `"[${oneLine(mark ?? '')}]" counts as open.`),
    ),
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
    ...(tasks.length === 0 && lines[0]?.startsWith('```')
      ? [
          `${fileAndLine(path, 0)}: the file starts with a code fence. If the plan is inside it, remove the fence.`,
        ]
      : []),
  ];
}

function shapeWarning(lines: string[], { shape, blocks }: Outline): string {
  const hasBoxes = blocks.some(({ start, end }) => lines.slice(start + 1, end).some((line) => boxOf(line)));
  const heading = blocks.every(({ ownSection }) => ownSection) ? 'section' : 'labelled heading';
  const subject = plural(blocks.length, shape === 'headings' ? heading : 'bullet');
  return `the items were taken from ${subject}${hasBoxes ? ', and the boxes below them as criteria' : ', as no box is one'}.`;
}
