import { z } from 'zod';
import { listOf, oneLine } from '../../base/text.js';
import { fileAndLine, type PlanDocument } from '../format.js';
import { statusOf } from '../status/status.js';
import { rankOf } from './priority.js';
import {
  isObject,
  type JsonTable,
  paragraphs,
  parseRow,
  type RowItem,
  readTable,
  textListSchema,
  textSchema,
} from './table.js';

const subtaskSchema = z.object({
  title: textSchema,
  description: textSchema,
  details: textSchema,
  status: textSchema,
});
const taskSchema = subtaskSchema.extend({
  id: textSchema,
  testStrategy: textSchema,
  priority: textSchema,
  dependencies: textListSchema,
  subtasks: z.array(subtaskSchema).nullish(),
});
const DONE = /^(?:done|completed)$/i;
const NOT_TO_BE_WORKED = /^(?:cancell?ed|deferred)$/i;

/** Taskmaster's `tasks.json`, under one tag. */
export function readTaskmaster(table: JsonTable, path: string): PlanDocument {
  const all = table.rows
    .map((row) => ({ row, ...parseRow(taskSchema, row, path) }))
    .sort((a, b) => rankOf(a.priority || 'medium') - rankOf(b.priority || 'medium'));
  const ids = new Set(all.map(({ id }) => id));
  // "3.2" is a subtask, which lands with task 3.
  const taskOf = (id: string): string => (ids.has(id) ? id : id.replace(/^(\d+)\.\d+$/, '$1'));
  const hasNumbers = !table.rows.some(
    ({ data }) => isObject(data) && typeof data.id === 'string' && /^\d+$/.test(data.id),
  );
  const written = (id: string): string | number =>
    hasNumbers && /^[1-9]\d{0,8}$/.test(id) ? Number(id) : id;

  const tasks = all.map(
    ({ row, id, title, description, details, testStrategy, status, dependencies, subtasks }): RowItem => ({
      row,
      explicitId: id || undefined,
      title,
      fields: {
        detail: paragraphs(
          description,
          details,
          ['Subtasks', (subtasks ?? []).map(subtaskLine)],
          ['Test strategy', testStrategy],
        ),
        done: DONE.test(status),
        after: dependencies.filter((other) => other === id || taskOf(other) !== id).map(taskOf),
        ...(NOT_TO_BE_WORKED.test(status) && { skipped: `it is ${status.toLowerCase()}` }),
      },
      mark: (isDone) => ({ status: isDone ? 'done' : 'pending' }),
      withDetail: (detail) => ({
        description: detail,
        details: details ? '' : undefined,
        testStrategy: testStrategy ? '' : undefined,
        subtasks: subtasks?.length ? [] : undefined,
      }),
      withDependencies: (after) => ({ dependencies: after.map(written) }),
      dropDependencies: (gone) => row.drop('dependencies', (other) => gone.has(taskOf(String(other).trim()))),
    }),
  );
  return {
    format: 'taskmaster',
    declaresOrder: all.some(({ dependencies }) => dependencies.length > 0),
    warnings: all.flatMap(({ row, title, status, subtasks }) => {
      const open = (subtasks ?? []).filter((subtask) => statusOf(subtask.status)?.state === 'open');
      if (!DONE.test(status) || open.length === 0) return [];
      const titles = listOf(open.map((subtask) => `"${oneLine(subtask.title, 40)}"`));
      return `${fileAndLine(path, row.line)}: "${oneLine(title, 40)}" is marked done over open subtasks: ${titles}. It counts as done.`;
    }),
    ...readTable(
      table,
      tasks,
      (item) => ({
        id: written(item.id),
        title: item.title,
        description: item.detail,
        details: '',
        testStrategy: '',
        priority: 'medium',
        dependencies: item.after.map(written),
        status: item.done ? 'done' : 'pending',
        subtasks: [],
      }),
      path,
    ),
  };
}

function subtaskLine({ title, description, details, status }: z.output<typeof subtaskSchema>): string {
  const state = DONE.test(status) || NOT_TO_BE_WORKED.test(status) ? ` (${status})` : '';
  return [title + state, description, details].filter(Boolean).join('\n').replaceAll('\n', '\n  ');
}
