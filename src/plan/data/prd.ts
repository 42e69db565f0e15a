import { z } from 'zod';
import type { PlanDocument } from '../format.js';
import { rankOf, UNRANKED } from './priority.js';
import {
  anyRowHas,
  flagSchema,
  type JsonTable,
  paragraphs,
  parseRow,
  type RowItem,
  readTable,
  textListSchema,
  textSchema,
} from './table.js';

const storySchema = z.object({
  id: textSchema,
  title: textSchema,
  description: textSchema,
  acceptanceCriteria: textListSchema,
  notes: textSchema,
  priority: textSchema,
  passes: flagSchema,
  dependsOn: textListSchema,
});

/** `prd.json`: stories in order of priority, or with ralph-tui's `dependsOn`. That tool rejects a `status` key. */
export function readPrd(table: JsonTable, path: string): PlanDocument {
  const declaresOrder = anyRowHas(table, 'dependsOn');
  const stories = table.rows
    .map((row) => ({ row, ...parseRow(storySchema, row, path) }))
    .map((story) => ({ ...story, rank: rankOf(story.priority) }))
    .sort((a, b) => a.rank - b.rank);
  const tasks = stories.map(
    ({ row, id, title, description, acceptanceCriteria, notes, passes, dependsOn }, at): RowItem => ({
      row,
      explicitId: id || undefined,
      title: title || description,
      fields: {
        detail: paragraphs(description, ['Acceptance criteria', acceptanceCriteria], ['Notes', notes]),
        done: passes,
        after: dependsOn,
        ...(!declaresOrder && { stage: at + 1 }),
      },
      mark: (isDone) => ({ passes: isDone }),
      withDetail: (detail) => ({
        description: detail,
        acceptanceCriteria: acceptanceCriteria.length > 0 ? [] : undefined,
      }),
      // Adding the first `dependsOn` would switch the whole plan from priority order to dependency order.
      withDependencies: (after) => (declaresOrder ? { dependsOn: after } : {}),
      dropDependencies: (ids) => row.drop('dependsOn', (other) => ids.has(String(other).trim())),
    }),
  );
  const lowest = stories.at(-1)?.rank ?? 0;
  const hasNotes = anyRowHas(table, 'notes');
  return {
    format: declaresOrder ? 'ralph-tui' : 'prd-json',
    declaresOrder,
    warnings: [],
    ...readTable(
      table,
      tasks,
      (item, index) => ({
        id: item.id,
        title: item.title,
        description: item.detail,
        acceptanceCriteria: [],
        priority: lowest === UNRANKED ? undefined : lowest + (declaresOrder ? 0 : index + 1),
        passes: item.done,
        notes: hasNotes ? '' : undefined,
        dependsOn: declaresOrder ? item.after : undefined,
      }),
      path,
    ),
  };
}
