import { stripControlCodes } from '../../base/text.js';
import type { Flags } from '../../config/flags.js';
import { labelOf } from '../../core/github/plan-name.js';
import { itemFromText, refuseDuplicate } from '../../core/owner/commands.js';
import { isUnderWay } from '../../core/run/queries.js';
import { sendOrJournal } from '../../engine/control/client.js';
import { isRunAlive } from '../../engine/control/liveness.js';
import { readState } from '../../engine/control/queries.js';
import { openProject } from '../../engine/startup/project.js';
import { inheritedEnvironment } from '../../process/environment.js';
import { currentRepository } from '../current-repository.js';
import { describeReceipt } from '../terminal/receipt.js';
import { readPlanIfAny, writePlan } from './plan/plan-file.js';

type AddFlags = Pick<Flags, 'plan' | 'config'>;

export async function add(text: string, flags: AddFlags): Promise<void> {
  console.log(stripControlCodes(await addItem(text, flags)));
}

/** A run that is under way commits the item to the plan itself. Between runs it goes into the file, or becomes an issue. */
export async function addItem(text: string, flags: AddFlags): Promise<string> {
  const { paths } = await currentRepository();
  const isRunning = isRunAlive(paths) || isUnderWay(readState(paths));
  return isRunning && flags.plan === undefined
    ? describeReceipt(await sendOrJournal(paths, { name: 'add', text }))
    : addToPlan(text, flags);
}

async function addToPlan(text: string, flags: Flags): Promise<string> {
  const project = await openProject({ cwd: process.cwd(), env: inheritedEnvironment(), flags });
  const label = labelOf(project.settings.plan);
  if (label !== undefined) {
    const { openIssue } = await import('../../engine/github/open-issue.js');
    return `Opened ${await openIssue(project, label, itemFromText(text, new Set()))}`;
  }
  const { path, name, items } = readPlanIfAny(project);
  const item = itemFromText(text, new Set(items.map(({ id }) => id)));
  refuseDuplicate(
    item,
    items.filter(({ done }) => !done),
  );
  writePlan(path, name, { add: [item], replace: [], remove: [] });
  return `Added ${item.id} to ${name}.`;
}
