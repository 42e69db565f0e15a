import type { Node } from 'jsonc-parser';
import { UserError } from '../../base/user-error.js';
import { fileAndLine, type PlanDocument } from '../format.js';
import { requireBoundedJson } from '../limits.js';
import { DEFAULT_TAG } from '../tag.js';
import { jsonTable, parseJson, propertyOf } from './json-table.js';
import { OffsetText } from './offset-text.js';
import { readPrd } from './prd.js';
import { readRalphy } from './ralphy.js';
import { anyRowHas } from './table.js';
import { readTaskmaster } from './taskmaster.js';
import { fallbackTag, readTag, tagsOf, unknownTag } from './taskmaster-tags.js';

const STARTS_AS_JSON = /^(?:\s|\/\/.*\n|\/\*(?:[^*]|\*(?!\/))*\*\/)*(?:\[\s*)?\{\s*(?:["'}/]|\w+\s*:|$)/;
const SAMPLE_LINES = 1000;

interface JsonPlan {
  source: OffsetText;
  root: Node;
  /** Its items are at the top, and not under tags. */
  hasOwnList: boolean;
}

/** A plan that is one JSON document, or undefined if the file isn't JSON. `tagName` chooses among Taskmaster's tags. */
export function readJson(lines: string[], path: string, tagName?: string): PlanDocument | undefined {
  const json = parseJsonPlan(lines, path);
  if (!json) return undefined;
  const { source, root, hasOwnList } = json;
  if (hasOwnList && tagName !== undefined && tagName !== DEFAULT_TAG) throw unknownTag([], tagName, path);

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

  const tags = tagsOf(root);
  const tag = tagName === undefined ? fallbackTag(tags) : tags.find(({ name }) => name === tagName);
  if (tag) return readTag(source, tags, tag, path);
  if (tagName !== undefined) throw unknownTag(tags, tagName, path);
  return unknownJson(path);
}

export function parseJsonPlan(lines: string[], path: string): JsonPlan | undefined {
  if (!STARTS_AS_JSON.test(lines.slice(0, SAMPLE_LINES).join('\n').slice(0, 100_000))) return undefined;
  const source = new OffsetText(lines);
  requireBoundedJson(source, path);
  const root = parseJson(source, { start: 0, end: source.text.length }, path);
  return {
    source,
    root,
    hasOwnList: ['userStories', 'tasks'].some((key) => propertyOf(root, key)?.type === 'array'),
  };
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
