import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import picomatch from 'picomatch';
import { groupBy } from '../base/group-by.js';
import { oneLine } from '../base/text.js';
import { messageOf, NoPlanError, UserError } from '../base/user-error.js';
import type { Certainty } from './format.js';
import { MAX_PLAN_BYTES } from './limits.js';
import { BACKLOG_MD_REMEDY } from './markdown/backlog-md.js';
import { parsePlan } from './parse.js';

const USUAL_PLACES = [
  'plans/*.md',
  'PLAN.md',
  'plan.md',
  'IMPLEMENTATION_PLAN.md',
  'fix_plan.md',
  '@fix_plan.md',
  '.ralph/fix_plan.md',
  '.ralph/@fix_plan.md',
  'TODO.md',
  'PRD.md',
  'tasks/prd-*.md',
  'specs/*/tasks.md',
  '.kiro/specs/*/tasks.md',
  'openspec/changes/*/tasks.md',
  'prd.json',
  'plans/prd.json',
  'tasks/prd.json',
  'scripts/ralph/prd.json',
  '.taskmaster/tasks/tasks.json',
  'tasks/tasks.json',
  'tasks.json',
  'tasks.yaml',
  'tasks.yml',
  '.beads/issues.jsonl',
  '_bmad-output/implementation-artifacts/sprint-status.yaml',
  '_bmad-output/sprint-status.yaml',
  'docs/*/sprint-status.yaml',
  'docs/sprint-status.yaml',
  '.bmad-ephemeral/sprint-status.yaml',
  'sprint-status.yaml',
];
const BACKLOG_MD_TASKS = ['backlog/tasks/*.md', '.backlog/tasks/*.md'];
const NEVER_A_PLAN = /(^|\/)(SIGNS|README)\.md$/i;

/** The absolute path of the one file in the usual places that holds items. */
export function findPlan(root: string): string {
  const candidates = USUAL_PLACES.flatMap((pattern) => expand(root, pattern)).filter(
    (path) => !NEVER_A_PLAN.test(path) && isFile(join(root, path)),
  );
  const byContent = groupBy(candidates, (path) => classifyFile(root, path));
  const found = byContent.get('sure') ?? byContent.get('likely') ?? byContent.get('weak') ?? [];
  // A link and its target are one plan.
  const plans = new Map(found.map((path) => [realpathSync(join(root, path)), path]));
  const [plan, ...others] = plans.values();
  if (plan === undefined) {
    const [task] = BACKLOG_MD_TASKS.flatMap((pattern) => expand(root, pattern));
    if (task !== undefined) {
      throw new NoPlanError(
        `no plan found. ${oneLine(dirname(task))} holds tasks of Backlog.md, and a plan with a file for each task can't be run`,
        BACKLOG_MD_REMEDY,
      );
    }
    const empty = candidates.length > 0 ? `\nThese hold no items: ${joinPaths(candidates)}.` : '';
    throw new NoPlanError(
      `no plan found. Looked for ${USUAL_PLACES.join(', ')}.${empty}`,
      'Write a checklist ("- [ ] Parse expressions") in plans/plan.md, or name your plan with --plan FILE.',
    );
  }
  if (others.length > 0) {
    throw new UserError(
      `found several plans: ${joinPaths([plan, ...others])}`,
      'Choose one with --plan FILE, or with "plan:" in supervise.yaml.',
    );
  }
  return resolve(root, plan);
}

/**
 * Matches against folder listings, so that PLAN.md and plan.md aren't both found where the file system ignores
 * case.
 */
function expand(root: string, pattern: string): string[] {
  let paths = [''];
  for (const segment of pattern.split('/')) {
    const matches = picomatch(segment);
    paths = paths.flatMap((folder) =>
      namesIn(join(root, folder))
        .filter((name) => matches(name))
        .map((name) => join(folder, name)),
    );
  }
  return paths;
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch {
    return [];
  }
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** A broken or oversized file counts as a plan, so that `readPlan` names it in an error instead of skipping it. */
function classifyFile(root: string, path: string): Certainty | 'nothing' {
  const file = join(root, path);
  try {
    if (statSync(file).size > MAX_PLAN_BYTES) return 'sure';
    const { entries, certainty = 'sure' } = parsePlan(readFileSync(file), path);
    if (entries.length === 0) return 'nothing';
    return certainty;
  } catch (error) {
    if (error instanceof UserError) return 'sure';
    throw new UserError(
      `${oneLine(path)}: can't be read: ${messageOf(error)}`,
      'Make it readable, or name your plan with --plan FILE.',
    );
  }
}

function joinPaths(paths: string[]): string {
  return paths.map((path) => oneLine(path)).join(', ');
}
