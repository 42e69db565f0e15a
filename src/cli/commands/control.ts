import { stripControlCodes } from '../../base/text.js';
import type { Command } from '../../core/run/commands.js';
import { requestStop, sendOrJournal, submitSign } from '../../engine/control/client.js';
import { waitForRelease } from '../../engine/control/liveness.js';
import type { Paths } from '../../engine/storage/paths.js';
import { currentRepository } from '../current-repository.js';
import { describeReceipt } from '../terminal/receipt.js';

/** Every command that only tells the run something: `pause`, `retry`, `sign` and the like. */
export async function control(command: Command): Promise<void> {
  const { repository, paths } = await currentRepository();
  if (command.name === 'stop') return stop(paths);
  const receipt = await (command.name === 'sign'
    ? submitSign(paths, repository.root, command.text)
    : sendOrJournal(paths, command));
  console.log(stripControlCodes(describeReceipt(receipt)));
}

/** Returns once the run has released its locks, so that `supervise stop && supervise` works. */
async function stop(paths: Paths): Promise<void> {
  const { reply, pids } = await requestStop(paths);
  console.log(stripControlCodes(reply));
  await waitForRelease(paths, pids);
}
