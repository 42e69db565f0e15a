import { join } from 'node:path';
import { NoPlanError, UserError } from '../../../base/user-error.js';
import { isIssuePlan } from '../../../core/github/plan-name.js';
import type { Item } from '../../../core/plan/item.js';
import type { Revision } from '../../../core/scheduler/events.js';
import { openPlanFile } from '../../../engine/plan/open-file.js';
import type { Project } from '../../../engine/startup/project.js';
import { projectPath } from '../../../engine/startup/project.js';
import { editInPlace } from '../../../engine/storage/files.js';
import { editPlan, newPlan } from '../../../plan/edit.js';
import { findPlan } from '../../../plan/find.js';
import { readPlan } from '../../../plan/read.js';

/** The plan as the user's checkout has it, or where a new one goes. */
export function readPlanIfAny({ settings, repository }: Project): {
  path: string;
  name: string;
  items: Item[];
} {
  if (isIssuePlan(settings.plan))
    throw new UserError(
      `the plan is ${settings.plan}, and the scheduler writes no issues`,
      'Open one with supervise add TEXT, or name a plan file with --plan.',
    );
  const folder = projectPath({ repository, settings });
  const { path, name, bytes } = openPlanFile(
    repository.root,
    settings.plan ?? unlessNoPlan(() => findPlan(folder)) ?? join(folder, 'plans/plan.md'),
  );
  return { path, name, items: (bytes && unlessNoPlan(() => readPlan(bytes, name))?.items) ?? [] };
}

/** Edits the plan in place, or makes it from the items that the revision adds. */
export function writePlan(path: string, name: string, revision: Revision): void {
  if (!editInPlace(path, (now) => (now ? editPlan(now, name, revision) : newPlan([...revision.add], 'Plan'))))
    throw new UserError(`${name} keeps changing`, 'Close what writes to it, then try again.');
}

function unlessNoPlan<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof NoPlanError) return undefined;
    throw error;
  }
}
