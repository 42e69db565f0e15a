import { resolve } from 'node:path';
import { execa } from 'execa';
import { UserError } from '../base/user-error.js';
import { exitCodeFor } from './ending.js';
import { script } from './scripts.js';
import { requireSlot, slotsFolder } from './slots/files.js';

export { prepareSlots } from './slots/files.js';

export interface SlotCommand {
  /** A launcher's directory, or one given to `prepareSlots`. Inside a job, the job's own slots are used instead. */
  directory: string;
  name: string;
  command: string[];
}

/** `supervise slot NAME -- COMMAND…`. Returns the exit code that a shell would report. */
export async function runUnderSlot({ directory, name, command }: SlotCommand): Promise<number> {
  if (command.length === 0)
    throw new UserError('No command was given.', 'Use: supervise slot NAME -- COMMAND…');
  const folder = process.env.SUPERVISE_SLOTS || slotsFolder(resolve(directory));
  requireSlot(folder, name);
  const [file = '', ...args] = script('slot', folder, name, ...command);
  const child = execa(file, args, { stdio: 'inherit', reject: false, cleanup: false });
  const forward = (signal: NodeJS.Signals): void => {
    // A terminal sends Ctrl-C to the command itself, and many commands take a second one for "force".
    if (signal !== 'SIGINT' || !process.stdin.isTTY) child.kill(signal);
  };
  const signals = ['SIGHUP', 'SIGINT', 'SIGTERM'] as const;
  for (const signal of signals) process.on(signal, forward);
  const result = await child;
  for (const signal of signals) process.off(signal, forward);
  if (result.signal) return exitCodeFor(result.signal);
  if (result.exitCode === undefined) throw result;
  return result.exitCode;
}
