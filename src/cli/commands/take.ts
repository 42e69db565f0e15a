import { listOf, stripControlCodes } from '../../base/text.js';
import type { Settings } from '../../config/settings.js';
import { formatCommand, itemCommand } from '../../core/run/remedy.js';
import type { Taken } from '../../engine/owner/take.js';
import { submitItem, takeItem } from '../../engine/owner/take.js';
import { projectOfRun } from '../project-of-run.js';
import { describeReceipt } from '../terminal/receipt.js';

/** The last line is the folder, and the only one on standard output, so that `cd "$(supervise take ITEM)"` works. */
export async function take(name: string, { config }: { config?: string }): Promise<void> {
  const project = await projectOfRun(config);
  const taken = await takeItem(project, name);
  console.error(stripControlCodes(describeTaken(taken, project.settings).join('\n')));
  console.log(taken.path);
}

export async function submit(
  name: string,
  { config, allowEmpty }: { config?: string; allowEmpty?: boolean },
): Promise<void> {
  const project = await projectOfRun(config);
  console.log(stripControlCodes(describeReceipt(await submitItem(project, name, allowEmpty))));
}

export function describeTaken(
  { id, holds, conflicts, setAside, reopen }: Taken,
  { setup, folder }: Pick<Settings, 'setup' | 'folder'>,
): string[] {
  const contents = {
    nothing: 'Its folder holds the green tip.',
    work: "Its folder holds the green tip, with the agent's work as staged changes.",
    own: 'Its folder is as you left it.',
  }[holds];
  const steps = {
    'Edit the markers out of': conflicts.length > 0 ? listOf(conflicts, 8) : undefined,
    'Your earlier folder is now': setAside,
    'The project is in': folder === '.' ? undefined : folder,
    'To set the folder up': holds === 'own' ? undefined : setup,
    "To reopen the agent's conversation there": reopen && formatCommand(reopen),
    'When you are done': formatCommand(itemCommand('submit', id)),
    'To hand it back to an agent': formatCommand(itemCommand('retry', id)),
  };
  return [
    `${id} is yours. ${contents}`,
    ...Object.entries(steps).flatMap(([label, text]) => (text ? `  ${label}: ${text}` : [])),
  ];
}
