import { groupBy } from '../../base/group-by.js';
import { linePastLimit, MAX_ITEMS, type PlanDocument, tooManyItems } from '../format.js';
import { idAssigner } from '../ids.js';
import { requireBoundedMarkdown } from '../limits.js';
import { appendItems } from './append.js';
import { refuseBacklogTask } from './backlog-md.js';
import { dependencyResolver } from './dependencies.js';
import { taskEntry } from './entry.js';
import type { ItemBlock } from './item-block.js';
import { kiroStages, withSubtasks } from './kiro.js';
import { type Outline, outlineOf } from './outline.js';
import { removeItems } from './remove.js';
import { foldFailingTests, specKitStages } from './spec-kit.js';
import { impliedStages, placementOf } from './stages.js';
import { readStatusTables } from './table/format.js';
import { rowsBySection } from './table/links.js';
import { type MarkdownTask, readTask } from './task.js';
import { readingWarnings } from './warnings.js';

const STARTS_OF_ITEMS = [/(?:[-*+]|\d+[.)])\s+\[.\]/, /#+ /, /(?:[-*+]|\d+[.)])\s/];

/** Any Markdown plan: the own syntax, spec-kit, Kiro, status tables, and lists of headings or bullets. */
export function readMarkdown(lines: string[], path: string): PlanDocument {
  const outline = withoutDoubtfulLabels(outlineWithinLimit(lines, path));
  if (!outline.blocks.some(({ box }) => box)) refuseBacklogTask(lines, path);
  if (outline.shape === 'table') return readStatusTables(lines, outline, path);
  const format = formatOf(outline);
  const rows = new Map(
    [...rowsBySection(outline.tables, outline.sections)].map(([{ line }, row]) => [line, row]),
  );
  const all = outline.blocks.map((block) => readTask(lines, block, rows, path));
  const tasks = format === 'spec-kit' ? foldFailingTests(all, lines) : all;
  const ids = idsOf(tasks);
  const resolve = dependencyResolver(
    all.map((task) => ({ id: ids.get(task) ?? '', label: task.label })),
    path,
  );
  for (const task of all) task.mentions = task.mentions.map(resolve);

  const hasAfterField = all.some(({ body }) => body.spans.some(({ name }) => name === 'after'));
  const { stages, warnings } =
    format === 'kiro'
      ? kiroStages(tasks, lines, path)
      : {
          stages:
            format === 'spec-kit'
              ? specKitStages(tasks)
              : hasAfterField
                ? []
                : impliedStages(tasks.map(placementOf)),
          warnings: [],
        };
  const keepsPhases = stages.length > 0 && !hasAfterField;
  const afterOf = dependencyFinder(tasks, ids);
  const entries = tasks.map((task, at) =>
    taskEntry(lines, task, { id: ids.get(task) ?? '', after: afterOf(task), stage: stages[at], keepsPhases }),
  );
  return {
    format,
    entries,
    certainty: outline.certainty,
    declaresOrder:
      hasAfterField ||
      all.some(({ mentions }) => mentions.some(({ parts }) => parts.some((part) => part.ids))),
    warnings: [...readingWarnings(lines, outline, tasks, format, path), ...warnings],
    append: (items) => [appendItems(lines, outline, items, keepsPhases)],
    remove: (gone) => removeItems(lines, outline, tasks, entries, gone),
  };
}

/** Refuses a plan far past `MAX_ITEMS` from its first lines, to save the time and memory of parsing the rest. */
function outlineWithinLimit(lines: string[], path: string): Outline {
  requireBoundedMarkdown(lines, path);
  // A whole list may be indented, by up to three spaces.
  const margin = lines.find((line) => /^ {0,3}(?:[-*+]|\d+[.)])\s/.test(line))?.search(/\S/) ?? 0;
  const start = STARTS_OF_ITEMS.map(({ source }) => new RegExp(`^ {0,${margin}}${source}`)).find(
    (pattern) => linePastLimit(lines, pattern) !== -1,
  );
  const excess = start && outlineOf(lines.slice(0, linePastLimit(lines, start) + 1)).blocks[MAX_ITEMS];
  const outline = excess ? undefined : outlineOf(lines);
  const line = (excess ?? outline?.blocks[MAX_ITEMS])?.start;
  if (!outline || line !== undefined) throw tooManyItems(path, line ?? 0);
  return outline;
}

/** A bare number is a label only where most items have one: "2.0 release" is a title. */
function withoutDoubtfulLabels(outline: Outline): Outline {
  const { blocks } = outline;
  const isBare = ({ label }: ItemBlock): boolean => label?.kind === 'number' && !label.isBold;
  const settled = isMostly(
    blocks.filter(({ ownSection }) => !ownSection),
    ({ label }) => label !== undefined,
  )
    ? blocks
    : blocks.map((block) => (isBare(block) ? { ...block, label: undefined } : block));
  return { ...outline, blocks: outline.shape === 'boxes' ? withSubtasks(settled) : settled };
}

function formatOf({ shape, blocks: all }: Outline): string {
  const blocks = all.filter(({ box }) => box);
  if (shape !== 'boxes') return `markdown-${shape}`;
  if (isMostly(blocks, ({ label }) => label?.kind === 'serial')) return 'spec-kit';
  const isKiroTask = ({ label }: ItemBlock): boolean =>
    label?.kind === 'number' && !label.isBold && !label.name.includes('.');
  return isMostly(blocks, isKiroTask) ? 'kiro' : 'markdown';
}

function isMostly(blocks: ItemBlock[], test: (block: ItemBlock) => boolean): boolean {
  return blocks.filter(test).length * 2 > blocks.length;
}

/**
 * A code such as "US-001" is an id. A number is only a derived id, since users renumber. A merged test gets its
 * task's id.
 */
function idsOf(tasks: MarkdownTask[]): Map<MarkdownTask, string> {
  const byName = groupBy(tasks, ({ explicitId, label }) => explicitId ?? label);
  for (const task of tasks) {
    const isCode = task.block.label?.kind === 'code' || task.block.label?.kind === 'serial';
    if (isCode && byName.get(task.label)?.length === 1) task.explicitId ??= task.label;
  }
  const idOf = idAssigner(tasks);
  return new Map(
    tasks.flatMap((task) => {
      const id = idOf(task);
      return [task, ...task.tests].map((part) => [part, id] as const);
    }),
  );
}

/** What a task declares that it depends on, in fields or in prose. */
function dependencyFinder(
  tasks: MarkdownTask[],
  ids: Map<MarkdownTask, string>,
): (task: MarkdownTask) => string[] {
  const hosts = new Map(tasks.filter(({ tests }) => tests.length > 0).map((task) => [ids.get(task), task]));
  return (task) => {
    const mentioned = [task, ...task.tests].flatMap(({ mentions }) =>
      mentions.flatMap(({ parts }) => parts.flatMap((part) => part.ids ?? [])),
    );
    // Drop a dependency on a test that was merged into a later task, or this task would wait for that one.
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
