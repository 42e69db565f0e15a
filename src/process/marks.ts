// A job marks its processes twice, and children inherit both marks: its id in SUPERVISE_OWNERS, and descriptor 7
// open on a file named after it. The first survives closing descriptors, the second survives `env -i`.
// macOS hides the environment of its own programs, /bin/sh among them, so our own shells have the id in their arguments.

import { createHash, randomBytes } from 'node:crypto';
import { realpathSync } from 'node:fs';
import { join } from 'node:path';

/** What the mark file of a job that acts for the owner holds. Any other is empty. */
export const OWNERS_JOB = 'owner';

/** What every job id of a directory starts with, so that finding orphans needs no record that a crash could lose. */
export function jobIdPrefix(directory: string): string {
  return `${createHash('sha256').update(realpathSync(directory)).digest('hex').slice(0, 16)}-`;
}

export function newJobId(prefix: string): string {
  return prefix + randomBytes(8).toString('hex');
}

export function marksFolder(directory: string): string {
  return join(directory, 'marks');
}

/** The ids of enclosing jobs stay in the list, so that their supervisors can sweep ours too. */
export function ownersVariable(jobId: string, env: Record<string, string>): string {
  const enclosing = [process.env.SUPERVISE_OWNERS, env.SUPERVISE_OWNERS].flatMap((value) =>
    ownersFrom(value),
  );
  return [...new Set(enclosing), jobId].join(':');
}

export function ownersFrom(variable = '', markFile = ''): string[] {
  const fromFile = /\/marks\/([\da-f]{16}-[\da-f]{16})\b/.exec(markFile)?.[1];
  return [...variable.split(':'), fromFile ?? ''].filter((id) => id !== '');
}

/** Only from the command lines of our own shells: anyone's `ls` may name a mark file. */
export function ownersInCommandLine(line: string): string[] {
  const markFile = /^\/bin\/sh \/.*?\/process\/sh\/job\.sh (\/.*)/s.exec(line)?.[1];
  return ownersFrom(/^sh -(?:s|ec) (?:.* )?supervise-git=(\S*)/s.exec(line)?.[1], markFile);
}
