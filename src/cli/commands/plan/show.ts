import { join } from 'node:path';
import { UserError } from '../../../base/user-error.js';
import type { Flags } from '../../../config/flags.js';
import { loadSettings } from '../../../config/settings.js';
import { labelOf } from '../../../core/github/plan-name.js';
import { openPlanFile } from '../../../engine/plan/open-file.js';
import { findProjectFolder } from '../../../engine/startup/project-folder.js';
import { openRepository } from '../../../git/repository.js';
import { findPlan } from '../../../plan/find.js';
import { type Plan, readPlan } from '../../../plan/read.js';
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
  const given = loadSettings(root, flags, cwd, folder).plan ?? findPlan(join(root, folder));
  const label = labelOf(given);
  const { name, plan } =
    label === undefined
      ? readFromFile(root, given)
      : { name: given, plan: await readFromGitHub(flags, label) };
  console.log(
    json
      ? toJson({ format: plan.format, items: withImpliedOrder(plan.items), warnings: plan.warnings })
      : planText(name, plan),
  );
}

function readFromFile(root: string, given: string): { name: string; plan: Plan } {
  const { name, bytes, warnings } = openPlanFile(root, given);
  if (!bytes)
    throw new UserError(`the plan ${name} does not exist`, 'Name the file that holds it with --plan.');
  const read = readPlan(bytes, name);
  return { name, plan: { ...read, warnings: [...warnings, ...read.warnings] } };
}

async function readFromGitHub(flags: Flags, label: string): Promise<Plan> {
  const { openProject } = await import('../../../engine/startup/project.js');
  const { IssueSource } = await import('../../../engine/github/issue-source.js');
  const project = await openProject({ cwd: process.cwd(), env: inheritedEnvironment(), flags });
  const {
    repository: { git },
    settings: { target },
  } = project;
  const commit = (target && (await git.commitOf(`refs/heads/${target}`))) || (await git.commitOf('HEAD'));
  return new IssueSource(project, label).read({ commit }, undefined);
}
