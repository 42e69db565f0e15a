import { existsSync } from 'node:fs';
import { stripControlCodes } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import { findItem } from '../../core/plan/find-item.js';
import { parkedConflict } from '../../core/plan/queries.js';
import type { Command } from '../../core/run/commands.js';
import { formatCommand, itemCommand } from '../../core/run/remedy.js';
import { requestStop, sendOrJournal, submitSign } from '../../engine/control/client.js';
import { waitForRelease } from '../../engine/control/liveness.js';
import { requireState } from '../../engine/control/queries.js';
import type { Paths } from '../../engine/storage/paths.js';
import { conflictPath } from '../../engine/worktrees/lease.js';
import { currentRepository } from '../current-repository.js';
import { describeReceipt } from '../terminal/receipt.js';

/** Every command that only tells the run something: `pause`, `retry`, `sign` and the like. */
export async function control(command: Command): Promise<void> {
  if (command.name === 'stop') await stop((await currentRepository()).paths);
  else console.log(stripControlCodes(await deliverCommand(command)));
}

/** Returns the reply for the user. */
export async function deliverCommand(command: Exclude<Command, { name: 'stop' }>): Promise<string> {
  const { repository, paths } = await currentRepository();
  if (command.name === 'answer') refuseBesideResolution(paths, command.item);
  const receipt = await (command.name === 'sign'
    ? submitSign(paths, { root: repository.root, cwd: process.cwd() }, command.text)
    : sendOrJournal(paths, command));
  return describeReceipt(receipt);
}

/** An answer has a conflicted item redone, which would pass over the choices that the user has made. */
function refuseBesideResolution(paths: Paths, name: string): void {
  const itemState = findItem(requireState(paths), name);
  const conflict = parkedConflict(itemState);
  if (!conflict || !existsSync(conflictPath(paths, conflict.commit))) return;
  const { id } = itemState.item;
  throw new UserError(
    `${id} has asked nothing, and you have begun to resolve its conflict`,
    `Finish that, or have it redone there: ${formatCommand(itemCommand('resolve', id))}`,
  );
}

/** Returns once the run has released its locks, so that `supervise stop && supervise` works. */
async function stop(paths: Paths): Promise<void> {
  const { reply, pids } = await requestStop(paths);
  console.log(stripControlCodes(reply));
  await waitForRelease(paths, pids);
}
