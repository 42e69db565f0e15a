import { groupBy } from '../../base/group-by.js';
import { linePastLimit, MAX_ITEMS, type Reading, tooManyItems } from '../format.js';
import { namer } from '../ids.js';
import { stagesOfRuns } from '../order.js';
import { replaceInLine } from '../text-edits.js';
import { append } from './append.js';
import { resolver } from './dependencies.js';
import { entryOf, removeTasks } from './entry.js';
import { kiroStages, withSubtasks } from './kiro.js';
import { type Block, type Outline, outlineOf } from './outline.js';
import { foldFailingTests, specKitStages } from './spec-kit.js';
import { readTask, type Task } from './task.js';
import { readingWarnings } from './warnings.js';

const STARTS_OF_ITEMS = [/^(?:[-*+]|\d+[.)])\s+\[.\]/, /^#+ /, /^(?:[-*+]|\d+[.)])\s/];

/** Any Markdown plan: the own syntax, spec-kit, Kiro, and lists of headings or bullets. */
export function readMarkdown(lines: string[], path: string): Reading {
  const outline = withLabelsSettled(outlineWithinLimit(lines, path));
  const format = formatOf(outline);
  const all = outline.blocks.map((block) => readTask(lines, block, path));
  const tasks = format === 'spec-kit' ? foldFailingTests(all, lines) : all;
  const ids = idsOf(tasks);
  const resolve = resolver(
    all.map((task) => ({ id: ids.get(task) ?? '', label: task.label })),
    path,
  );
  for (const task of all) task.mentions = task.mentions.map(resolve);

  const hasAfterField = all.some(({ body }) => body.spans.some(({ name }) => name === 'after'));
  const { stages, warnings } =
    format === 'kiro'
      ? kiroStages(tasks, lines, path)
      : {
          stages: format === 'spec-kit' ? specKitStages(tasks) : hasAfterField ? [] : phaseStages(tasks),
          warnings: [],
        };
  const keepsPhases = stages.length > 0 && !hasAfterField;
  const afterOf = prerequisites(tasks, ids);
  const entries = tasks.map((task, at) =>
    entryOf(lines, task, { id: ids.get(task) ?? '', after: afterOf(task), stage: stages[at], keepsPhases }),
  );
  return {
    format,
    entries,
    isLoose: outline.isLoose,
    declaresOrder:
      hasAfterField ||
      all.some(({ mentions }) => mentions.some(({ parts }) => parts.some((part) => part.ids))),
    warnings: [...readingWarnings(lines, outline, tasks, format, path), ...warnings],
    append: (items) => [append(lines, outline, items, keepsPhases)],
    remove(gone) {
      const starts = new Set(gone.map(({ line }) => line));
      const edits = removeTasks(
        lines,
        tasks.filter(({ block }) => starts.has(block.start)),
      );
      if (gone.length < tasks.length || !outline.hasRivals) return edits;
      // With no box left, the notes would be read as the items.
      return [
        replaceInLine(
          edits[0]?.from.line ?? 0,
          edits[0]?.from.column ?? 0,
          0,
          `${edits[0]?.from.column ? '\n' : ''}- [ ] None\n`,
        ),
        ...edits,
      ];
    },
  };
}

/** A plan far past the limit is known by its start, without the time and memory to read the rest. */
function outlineWithinLimit(lines: string[], path: string): Outline {
  const start = STARTS_OF_ITEMS.find((pattern) => linePastLimit(lines, pattern) !== -1);
  const excess = start && outlineOf(lines.slice(0, linePastLimit(lines, start) + 1)).blocks[MAX_ITEMS];
  const outline = excess ? undefined : outlineOf(lines);
  const line = (excess ?? outline?.blocks[MAX_ITEMS])?.start;
  if (!outline || line !== undefined) throw tooManyItems(path, line ?? 0);
  return outline;
}

/** A bare number is a label only where most items have one: "2.0 release" is a title. */
function withLabelsSettled(outline: Outline): Outline {
  const { blocks } = outline;
  const isBare = ({ label }: Block): boolean => label?.kind === 'number' && !label.isBold;
  const settled = isMostly(blocks, ({ label }) => label !== undefined)
    ? blocks
    : blocks.map((block) => (isBare(block) ? { ...block, label: undefined } : block));
  return { ...outline, blocks: outline.shape === 'boxes' ? withSubtasks(settled) : settled };
}

function formatOf({ shape, blocks }: Outline): string {
  if (shape !== 'boxes') return `markdown-${shape}`;
  if (isMostly(blocks, ({ label }) => label?.kind === 'serial')) return 'spec-kit';
  const isKiroTask = ({ label }: Block): boolean =>
    label?.kind === 'number' && !label.isBold && !label.name.includes('.');
  return isMostly(blocks, isKiroTask) ? 'kiro' : 'markdown';
}

function isMostly(blocks: Block[], test: (block: Block) => boolean): boolean {
  return blocks.filter(test).length * 2 > blocks.length;
}

/** A code such as "US-001" is an id. Numbers aren't trusted as far, since people renumber. Tests go by their task's id. */
function idsOf(tasks: Task[]): Map<Task, string> {
  const byName = groupBy(tasks, ({ explicitId, label }) => explicitId ?? label);
  for (const task of tasks) {
    const isCode = task.block.label?.kind === 'code' || task.block.label?.kind === 'serial';
    if (isCode && byName.get(task.label)?.length === 1) task.explicitId ??= task.label;
  }
  const idOf = namer(tasks);
  return new Map(
    tasks.flatMap((task) => {
      const id = idOf(task);
      return [task, ...task.tests].map((part) => [part, id] as const);
    }),
  );
}

/** What a task declares that it depends on, in fields or in prose. */
function prerequisites(tasks: Task[], ids: Map<Task, string>): (task: Task) => string[] {
  const hosts = new Map(tasks.filter(({ tests }) => tests.length > 0).map((task) => [ids.get(task), task]));
  return (task) => {
    const mentioned = [task, ...task.tests].flatMap(({ mentions }) =>
      mentions.flatMap(({ parts }) => parts.flatMap((part) => part.ids ?? [])),
    );
    // A test that has moved to a later task is no longer there to wait for.
    const isMoved = (id: string): boolean => {
      const host = hosts.get(id);
      return (
        host !== undefined &&
        host.block.start > task.block.start &&
        !task.mentions.some(({ text }) => text.includes(id))
      );
    };
    return [
      ...new Set([
        ...task.body.fields.after,
        ...mentioned.filter((id) => id !== ids.get(task) && !isMoved(id)),
      ]),
    ];
  };
}

/** Phases follow one another, and so do the stretches before, between and after them. */
function phaseStages(tasks: Task[]): number[] {
  const phases = tasks.map(({ block }) => block.section?.within.phase ?? 'none');
  return new Set(phases).size > 1 ? stagesOfRuns(phases) : [];
}
