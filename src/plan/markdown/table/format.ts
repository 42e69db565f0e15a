import { groupBy } from '../../../base/group-by.js';
import { oneLine } from '../../../base/text.js';
import type { Item } from '../../../core/plan/item.js';
import { type ExtraFields, extraFieldsOf, writeExtraFields } from '../../extra-fields.js';
import { fileAndLine, type PlanDocument, type PlanEntry, type TextEdit } from '../../format.js';
import { idAssigner } from '../../ids.js';
import { insertAfter, removeLines, replaceInLine } from '../../text-edits.js';
import {
  dependencyResolver,
  dependencyWarnings,
  dropFromProse,
  type ProseDependency,
} from '../dependencies.js';
import { openWorkWarnings } from '../open-work.js';
import type { Outline } from '../outline.js';
import { isPlaceholder } from '../placeholder.js';
import { skipReason } from '../sections.js';
import { impliedStages } from '../stages.js';
import { shownText } from './cells.js';
import { EXTRA_FIELDS, type StatusRow, type StatusTable } from './find.js';
import { type RowName, rowName } from './row-name.js';
import { setStatus, statusText } from './status-cell.js';

interface RowTask extends RowName {
  row: StatusRow;
  id: string;
  explicitId?: string;
  dependency?: ProseDependency;
}

/** A plan whose items are the rows of its status tables. */
export function readStatusTables(lines: string[], outline: Outline, path: string): PlanDocument {
  const { tables } = outline;
  const tasks = rowTasks(
    tables.flatMap(({ rows }) => rows),
    path,
  );
  const stages = impliedStages(
    tasks.map(({ row, ordinal }) => ({
      section: row.table.section,
      ordinal,
      hasDependencies: row.table.columns.after !== undefined,
    })),
  );
  const entries = tasks.map((task, at) => rowEntry(lines, task, stages[at]));
  const last = tables.findLast(({ section }) => !skipReason(section)) ?? tables[0];
  return {
    format: 'markdown-table',
    entries,
    certainty: outline.certainty,
    declaresOrder: tasks.some(({ dependency }) => dependency?.parts.some(({ ids }) => ids?.length)),
    warnings: [
      ...openWorkWarnings(
        lines,
        outline,
        entries.map(({ line }) => ({ start: line, end: line + 1, isDone: false })),
        path,
      ),
      ...tasks.flatMap(({ row, dependency }) => [
        ...statusWarning(row, path),
        ...dependencyWarnings(dependency ? [dependency] : [], path),
      ]),
    ],
    append: (items) =>
      last ? [insertAfter(lines, last.end - 1, items.map((item) => `\n${newRow(last, item)}`).join(''))] : [],
    remove(gone) {
      const edits = removeLines(
        lines,
        gone.map(({ line }) => ({ start: line, end: line + 1 })),
      );
      if (gone.length < entries.length || !last) return edits;
      // Leave a placeholder row: with none, the file's notes would be read as items.
      const cells = last.header.map((_, at) => (at === last.columns.title ? 'None <!-- {} -->' : ''));
      return [insertAfter(lines, last.start + 1, `\n${rowText(cells)}`), ...edits];
    },
  };
}

function rowTasks(rows: StatusRow[], path: string): RowTask[] {
  const names = rows.map((row) => ({
    row,
    ...rowName(row),
    ...(row.extra?.title && { title: row.extra.title }),
  }));
  const byLabel = groupBy(names, ({ label }) => label);
  // As for other items, a code is an id, and a number is only a derived one.
  const named = names.map((name) => {
    const isCode = /^\D/.test(name.label ?? '') && byLabel.get(name.label)?.length === 1;
    return { ...name, explicitId: name.row.extra?.id ?? (isCode ? name.label : undefined) };
  });
  const idOf = idAssigner(named);
  const tasks = named.map((name) => ({ ...name, id: idOf(name) }));
  const resolve = dependencyResolver(tasks, path);
  return tasks.map((task) => {
    const { line, cells, table } = task.row;
    const cell = cells[table.columns.after ?? -1];
    return {
      ...task,
      dependency: cell?.text ? resolve({ ...cell, line, isAside: false, parts: [] }) : undefined,
    };
  });
}

function rowEntry(lines: string[], task: RowTask, stage: number | undefined): PlanEntry {
  const { row, id, explicitId, title, lead, dependency } = task;
  const { table, line, cells, status, extra = {} } = row;
  const { id: _id, ...extraFields } = extra;
  const done = status?.state === 'done';
  const skipped =
    status?.state === 'skipped' ? `it is ${status.word?.toLowerCase()}` : skipReason(table.section);
  const shown = {
    detail: otherCells(row),
    after: [...new Set(dependency?.parts.flatMap(({ ids }) => ids ?? []))].filter((other) => other !== id),
  };
  const { text = '', column = 0 } = cells[table.columns.title] ?? {};
  const withExtra = (fields: ExtraFields): TextEdit => {
    const bare = text.replace(EXTRA_FIELDS, '');
    return replaceInLine(line, column + bare.length, text.length - bare.length, comment(fields));
  };
  return {
    id,
    explicitId,
    line,
    fieldLines: {},
    fields: {
      title,
      done,
      touches: [],
      allow: [],
      ...shown,
      ...extraFields,
      ...(stage !== undefined && { stage }),
      ...(skipped && !done && { skipped }),
    },
    mark: (isDone) => [setStatus(lines, row, isDone)],
    rewrite: (item) => [
      replaceInLine(line, column, text.length, lead + titleCell(item, { ...shown, id: task.label })),
    ],
    writeId: (writtenId) => [withExtra({ ...extra, id: writtenId })],
    dropDependencies: (gone) => [
      ...(dependency ? dropFromProse(dependency, gone, lines) : []),
      ...(extra.after?.some((other) => gone.has(other))
        ? [withExtra({ ...extra, after: extra.after.filter((other) => !gone.has(other)) })]
        : []),
    ],
  };
}

function otherCells({ table: { header, columns }, cells }: StatusRow): string {
  const taken = Object.values(columns);
  return header
    .flatMap((name, at) => {
      const text = shownText(cells[at]);
      return taken.includes(at) || /^[-–—]?$/.test(text) ? [] : `${name}: ${text}`;
    })
    .join('\n');
}

function statusWarning({ table, line, cells, status }: StatusRow, path: string): string[] {
  const text = shownText(cells[table.columns.status]);
  if (status ? !status.isDoubtful : /^[-–—]?$/.test(text)) return [];
  return [
    `${fileAndLine(path, line)}: the status "${oneLine(text, 60)}" is unclear. It counts as ${status?.state ?? 'open'}.`,
  ];
}

function newRow(table: StatusTable, item: Item): string {
  const cells = table.header.map(() => '');
  cells[table.columns.title] = titleCell(item, {});
  cells[table.columns.status] = statusText(table, item.done);
  return rowText(cells);
}

/** A title that could be read as anything else is also kept in the comment, which wins. */
function titleCell(item: Item, shown: Partial<Item>): string {
  const isPlain =
    /^\p{L}[\p{L} ,'-]*\p{L}$/u.test(item.title) &&
    !isPlaceholder(item.title) &&
    !/^(?:total|overall|sum)/i.test(item.title);
  const text = item.title.replace(/[|<\\]/g, ' ').trim();
  return text + comment(extraFieldsOf(item, { ...shown, title: isPlain ? text : undefined }));
}

function comment(fields: ExtraFields): string {
  return Object.keys(fields).length > 0 ? ` <!-- ${writeExtraFields(fields)} -->` : '';
}

function rowText(cells: string[]): string {
  return `| ${cells.join(' | ')} |`;
}
