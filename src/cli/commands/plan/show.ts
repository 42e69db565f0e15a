import { join } from 'node:path';
import { UserError } from '../../../base/user-error.js';
import type { Flags } from '../../../config/flags.js';
import { loadSettings } from '../../../config/settings.js';
import { openPlanFile } from '../../../engine/plan/open-file.js';
import { findProjectFolder } from '../../../engine/startup/project-folder.js';
import { openRepository } from '../../../git/repository.js';
import { findPlan } from '../../../plan/find.js';
import { readPlan } from '../../../plan/read.js';
import { inheritedEnvironment } from '../../../process/environment.js';
import { planText, withImpliedOrder } from '../../../report/plan-view.js';
import { toJson } from '../../terminal/json.js';

export async function planShow({ json, plan: file, config }: Flags & { json?: boolean }): Promise<void> {
  const cwd = process.cwd();
  // Reading a plan needs no repository.
  const root = await openRepository(cwd, inheritedEnvironment()).then(
    (repository) => repository.root,
    () => cwd,
  );
  const flags = { plan: file, config };
  const folder = findProjectFolder(root, cwd, flags);
  const { name, bytes, warnings } = openPlanFile(
    root,
    loadSettings(root, flags, cwd, folder).plan ?? findPlan(join(root, folder)),
  );
  if (!bytes)
    throw new UserError(`the plan ${name} does not exist`, 'Name the file that holds it with --plan.');
  const read = readPlan(bytes, name);
  const plan = { ...read, warnings: [...warnings, ...read.warnings] };
  console.log(
    json
      ? toJson({ format: plan.format, items: withImpliedOrder(plan.items), warnings: plan.warnings })
      : planText(name, plan),
  );
}
