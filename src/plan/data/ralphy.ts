import { z } from 'zod';
import type { PlanDocument } from '../format.js';
import { statusOf } from '../status/status.js';
import { flagSchema, isObject, parseRow, type RowItem, readTable, type Table, textSchema } from './table.js';

/**
 * ralphy has no ids. `id` is written only to keep the id of an item that is reworded or whose derived id would
 * change.
 */
const taskSchema = z.object({
  id: textSchema,
  title: textSchema,
  description: textSchema,
  completed: flagSchema,
  status: z.string().optional().catch(undefined),
  parallel_group: textSchema,
});

/** ralphy's `tasks`: groups follow one another as they first appear, and a task without one runs alone. */
export function readRalphy(table: Table, path: string): PlanDocument {
  const stages = new Map<unknown, number>();
  const tasks = table.rows.map((row): RowItem => {
    const {
      id,
      title,
      description,
      completed,
      status,
      parallel_group: group,
    } = parseRow(taskSchema, row, path);
    const key = group === '' || group === '0' ? row : group;
    const stage = stages.get(key) ?? stages.size + 1;
    stages.set(key, stage);
    // Lists that are written by hand often have a status in place of `completed`.
    const hasOnlyStatus = status !== undefined && isObject(row.data) && !('completed' in row.data);
    const done = hasOnlyStatus ? statusOf(status)?.state === 'done' : completed;
    return {
      row,
      explicitId: id || undefined,
      title,
      fields: { detail: description, done, stage },
      mark: (isDone) => (hasOnlyStatus ? { status: isDone ? 'done' : 'pending' } : { completed: isDone }),
      withDetail: (detail) => ({ description: detail }),
    };
  });
  return {
    format: 'ralphy',
    declaresOrder: false,
    lacksIds: true,
    warnings: [],
    ...readTable(
      table,
      tasks,
      ({ title, done, detail }) => ({ title, completed: done, description: detail || undefined }),
      path,
    ),
  };
}
