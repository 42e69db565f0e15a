import { z } from 'zod';
import { groupBy } from '../../base/group-by.js';
import { listOf, oneLine } from '../../base/text.js';
import { fileAndLine, linePastLimit, type PlanDocument, tooManyItems } from '../format.js';
import { requireBoundedJson } from '../limits.js';
import { insertAfter, removeLines, replaceInLine } from '../text-edits.js';
import { jsonRow, parseJson } from './json-table.js';
import { OffsetText } from './offset-text.js';
import { rankOf } from './priority.js';
import {
  isObject,
  type JsonTable,
  paragraphs,
  parseRow,
  type Row,
  type RowItem,
  type RowValues,
  readTable,
  textSchema,
} from './table.js';

const keyword = textSchema.transform((word) => word.normalize('NFKC').toLowerCase().replace(/\.$/, ''));
const NO_ISSUE = /^\s*(?:$|\/\/|#)/;

const issueSchema = z.object({
  _type: textSchema,
  id: textSchema,
  title: textSchema,
  description: textSchema,
  design: textSchema,
  acceptance_criteria: textSchema,
  notes: textSchema,
  status: keyword,
  priority: textSchema,
  issue_type: keyword,
  dependencies: z.array(z.object({ depends_on_id: textSchema, type: keyword })).nullish(),
});
type Issue = z.output<typeof issueSchema>;

/** A beads export, one issue a line, or undefined if the file is something else. */
export function readBeads(lines: string[], path: string): PlanDocument | undefined {
  const first = lines.find((line) => !NO_ISSUE.test(line));
  // Even to tell the format, a line is parsed.
  if (first && /^\s*\{\s*"/.test(first)) requireBoundedJson(new OffsetText([first]), path);
  if (first === undefined ? !path.endsWith('.jsonl') : !isIssue(first)) return undefined;
  const excess = linePastLimit(lines, /\S/);
  if (excess !== -1) throw tooManyItems(path, excess);

  const table = lineTable(lines, path);
  const issues = table.rows.map((row) => ({ row, ...parseRow(issueSchema, row, path) }));
  const work = issues
    .filter(
      ({ _type, issue_type, status }) =>
        (_type || 'issue') === 'issue' && issue_type !== 'epic' && status !== 'tombstone',
    )
    .sort((a, b) => rankOf(a.priority || '2') - rankOf(b.priority || '2'));
  const afterOf = dependencyFinder(issues, work);
  const tasks = work.map((issue): RowItem => {
    const { row, id, title, description, design, acceptance_criteria: criteria, notes, status } = issue;
    const skipped = skipReason(issue);
    const edges =
      isObject(row.data) && Array.isArray(row.data.dependencies)
        ? (row.data.dependencies as RowValues[])
        : [];
    return {
      row,
      explicitId: id || undefined,
      title,
      fields: {
        detail: paragraphs(
          description,
          ['Design', design],
          ['Acceptance criteria', criteria],
          ['Notes', notes],
        ),
        done: status === 'closed',
        after: afterOf(issue),
        ...(skipped && { skipped }),
      },
      mark: (isDone) => ({ status: isDone ? 'closed' : 'open' }),
      withDetail: (detail) => ({
        description: detail,
        design: design ? '' : undefined,
        acceptance_criteria: criteria ? '' : undefined,
      }),
      withDependencies(after) {
        const kept = edges.filter(
          (edge) =>
            (keyword.parse(edge.type) || 'blocks') !== 'blocks' || after.includes(String(edge.depends_on_id)),
        );
        const present = dependencyIds(issue, 'blocks');
        return {
          dependencies: [
            ...kept,
            ...blocksEdges(
              id,
              after.filter((other) => !present.includes(other)),
            ),
          ],
        };
      },
      dropDependencies: (ids) =>
        row.drop('dependencies', (edge) => isObject(edge) && ids.has(String(edge.depends_on_id))),
    };
  });

  const issueIds = new Set(issues.map(({ id }) => id));
  return {
    format: 'beads',
    declaresOrder: tasks.some(({ fields }) => fields.after?.length),
    warnings: work
      .flatMap((issue) => {
        const unknown = dependencyIds(issue, 'blocks').filter((id) => !issueIds.has(id));
        return unknown.length > 0
          ? `${fileAndLine(path, issue.row.line)}: ${oneLine(listOf(unknown))} is not in this file, so nothing waits for it.`
          : [];
      })
      .concat(emptyEpicWarnings(issues, path)),
    ...readTable(
      table,
      tasks,
      ({ id, title, detail, done, after }) => ({
        id,
        title,
        description: detail,
        status: done ? 'closed' : 'open',
        priority: 2,
        issue_type: 'task',
        dependencies: after.length > 0 ? blocksEdges(id, after) : undefined,
      }),
      path,
    ),
  };
}

/** A gate waits for something outside the code, and a milestone only marks a point. */
function skipReason({ status, issue_type: type }: Issue): string | undefined {
  if (status === 'closed') return undefined;
  if (type === 'gate' || type === 'milestone') return `it is a ${type}`;
  return ['deferred', 'pinned', 'blocked'].includes(status) ? `it is ${status}` : undefined;
}

function emptyEpicWarnings(issues: (Issue & { row: Row })[], path: string): string[] {
  const parents = new Set(issues.flatMap((issue) => dependencyIds(issue, 'parent-child')));
  return issues
    .filter(
      ({ id, issue_type, status }) =>
        issue_type === 'epic' && !/^(?:closed|tombstone)$/.test(status) && !parents.has(id),
    )
    .map(
      ({ id, row }) =>
        `${fileAndLine(path, row.line)}: the epic "${oneLine(id, 60)}" is open and has no children. It will not be worked.`,
    );
}

function isIssue(line: string): boolean {
  try {
    const value: unknown = JSON.parse(line);
    return (
      isObject(value) &&
      ('_type' in value || ('id' in value && ('title' in value || 'status' in value))) &&
      !('tasks' in value || 'userStories' in value)
    );
  } catch {
    return false;
  }
}

function lineTable(lines: string[], path: string): JsonTable {
  const source = new OffsetText(lines);
  requireBoundedJson(source, path);
  const rows = lines.flatMap((line, at) => {
    const start = source.startOfLine(at);
    return NO_ISSUE.test(line)
      ? []
      : jsonRow(source, parseJson(source, { start, end: start + line.length }, path), start);
  });
  return {
    rows,
    append(added) {
      const json = added.map((values) => JSON.stringify(values)).join('\n');
      const last = rows.at(-1);
      return [last ? insertAfter(lines, last.line, `\n${json}`) : replaceInLine(0, 0, 0, `${json}\n`)];
    },
    remove: (gone) =>
      removeLines(
        lines,
        [...gone].map(({ line }) => ({ start: line, end: line + 1 })),
      ),
  };
}

/** An epic is not an item. Its children inherit its blockers, and a dependency on it becomes one on its children. */
function dependencyFinder(issues: Issue[], work: Issue[]): (issue: Issue) => string[] {
  const parents = new Map(work.map((issue) => [issue.id, dependencyIds(issue, 'parent-child')[0]]));
  const epics = new Map(
    issues.filter(({ issue_type }) => issue_type === 'epic').map((epic) => [epic.id, epic]),
  );
  const children = groupBy(work, ({ id }) => parents.get(id));
  return (issue) => {
    const [parent = ''] = dependencyIds(issue, 'parent-child');
    const epic = epics.get(parent);
    const inherited = epic ? dependencyIds(epic, 'blocks').filter((id) => parents.get(id) !== parent) : [];
    return [...dependencyIds(issue, 'blocks'), ...inherited].flatMap((id) => {
      if (parents.has(id)) return id;
      const isAwaited = id !== parent && epics.has(id) && epics.get(id)?.status !== 'closed';
      return isAwaited ? (children.get(id) ?? []).map((child) => child.id) : [];
    });
  };
}

function dependencyIds({ dependencies }: Issue, type: string): string[] {
  return (dependencies ?? [])
    .filter((edge) => (edge.type || 'blocks') === type)
    .map((edge) => edge.depends_on_id);
}

function blocksEdges(id: string, after: readonly string[]): RowValues[] {
  return after.map((other) => ({ issue_id: id, depends_on_id: other, type: 'blocks' }));
}
