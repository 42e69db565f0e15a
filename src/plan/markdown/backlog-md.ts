import { UserError } from '../../base/user-error.js';
import { fileAndLine } from '../format.js';
import { frontMatterLength } from './code.js';

export const BACKLOG_MD_REMEDY =
  'List the tasks in a checklist, as in "- [ ] Do backlog/tasks/task-1.md", and name that with --plan FILE.';

/** Backlog.md keeps each task in a file of its own, whose boxes and bullets are not items. */
export function refuseBacklogTask(lines: string[], path: string): void {
  const matter = lines.slice(0, frontMatterLength(lines));
  const has = (pattern: RegExp): boolean => matter.some((line) => pattern.test(line));
  const hasOwnId = has(/^id: ["']?task-\d/i) || (has(/^id: ["']?[a-z]+-\d/i) && has(/^created_date:/));
  if (!hasOwnId || !has(/^title:/) || !has(/^status:/)) return;
  throw new UserError(
    `${fileAndLine(path, 0)}: this is a task of Backlog.md, and a plan with a file for each task can't be run`,
    BACKLOG_MD_REMEDY,
  );
}
