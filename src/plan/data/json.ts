import { listOf, oneLine } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import { fileAndLine, type PlanDocument } from '../format.js';
import { requireBoundedJson } from '../limits.js';
import { jsonTable, parseJson, propertyOf } from './json-table.js';
import { OffsetText } from './offset-text.js';
import { readPrd } from './prd.js';
import { readRalphy } from './ralphy.js';
import { anyRowHas } from './table.js';
import { readTaskmaster } from './taskmaster.js';

const STARTS_AS_JSON = /^(?:\s|\/\/.*\n|\/\*(?:[^*]|\*(?!\/))*\*\/)*(?:\[\s*)?\{\s*(?:["'}/]|\w+\s*:|$)/;
const SAMPLE_LINES = 1000;

/** A plan that is one JSON document, or undefined if the file isn't JSON. */
export function readJson(lines: string[], path: string): PlanDocument | undefined {
  if (!STARTS_AS_JSON.test(lines.slice(0, SAMPLE_LINES).join('\n').slice(0, 100_000))) return undefined;
  const source = new OffsetText(lines);
  requireBoundedJson(source, path);
  const root = parseJson(source, { start: 0, end: source.text.length }, path);

  const stories = propertyOf(root, 'userStories');
  if (stories?.type === 'array') return readPrd(jsonTable(source, stories, path), path);

  const tasks = propertyOf(root, 'tasks');
  if (tasks?.type === 'array') {
    const table = jsonTable(source, tasks, path);
    if (table.rows.length > 0 && !anyRowHas(table, 'title')) return unknownJson(path);
    const isTaskmaster =
      table.rows.length === 0
        ? path.includes('.taskmaster')
        : !anyRowHas(table, 'completed') &&
          anyRowHas(table, 'status', 'dependencies', 'details', 'testStrategy', 'subtasks');
    return isTaskmaster ? readTaskmaster(table, path) : readRalphy(table, path);
  }

  const tags = (root.type === 'object' ? (root.children ?? []) : []).flatMap(({ children = [] }) => {
    const list = propertyOf(children[1], 'tasks');
    return list?.type === 'array' ? { name: oneLine(String(children[0]?.value), 60), list } : [];
  });
  const used = tags.filter(({ list }) => list.children?.length);
  const tag = used.find(({ name }) => name === 'master') ?? used[0] ?? tags[0];
  if (!tag) return unknownJson(path);
  const document = readTaskmaster(jsonTable(source, tag.list, path), path);
  const others = used.filter((other) => other !== tag).map(({ name }) => `"${name}"`);
  if (others.length === 0) return document;
  const warning = `${fileAndLine(path, source.lineAt(tag.list.offset))}: the tag "${tag.name}" was read, and not ${listOf(others)}.`;
  return { ...document, warnings: [warning, ...document.warnings] };
}

function unknownJson(path: string): PlanDocument {
  const problem = `${fileAndLine(path, 0)}: this JSON has no "userStories" list, and no "tasks" list with titles`;
  const refuse = (): never => {
    throw new UserError(problem, 'Add one, or name another plan with --plan FILE.');
  };
  return {
    format: 'json',
    entries: [],
    declaresOrder: false,
    warnings: [`${problem}.`],
    append: refuse,
    remove: refuse,
  };
}
