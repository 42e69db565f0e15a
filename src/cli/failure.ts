import { existsSync } from 'node:fs';
import { stripControlCodes } from '../base/text.js';
import { messageOf, UserError } from '../base/user-error.js';
import { explainDiskFull } from '../engine/storage/disk.js';
import { GitError } from '../git/git.js';
import { EXIT } from './exit-codes.js';

const AGAIN = 'then run the same command';
const DENIED = /\bE(?:ACCES|PERM|ROFS)\b|Permission denied|insufficient permission|Read-only file system/;
const EXHAUSTED = ['EMFILE', 'ENFILE', 'ENOMEM', 'EAGAIN', 'EFBIG'];

/** A call to the system or to git failed. The cause is outside the program, and may be gone at the next try. */
export class OutsideError extends UserError {}

/** A UserError for any failure that is no bug of ours. Only a bug is left as it is, to be shown with its stack. */
export function explainFailure(error: unknown): unknown {
  if (error instanceof UserError) return error;
  const explained = explainDiskFull(error);
  if (explained !== error) return explained;
  const code = systemCodeOf(error);
  if (code === undefined && !(error instanceof GitError)) return error;

  const message = messageOf(error);
  if (!hasWorkingFolder())
    return new UserError('the current folder no longer exists', `Change to your project's folder, ${AGAIN}.`);
  if (DENIED.test(code ?? message))
    return new UserError(message, `Give this user access to that path, ${AGAIN}.`);
  if (/index file (smaller than expected|corrupt)/.test(message))
    return new UserError(
      message,
      `Git's index is damaged, and your files are not. Delete it, run git reset, ${AGAIN}.`,
    );
  return new OutsideError(
    message,
    EXHAUSTED.includes(code ?? '')
      ? `This user has reached one of the system's limits. Raise it (see ulimit -a) or use fewer workers, ${AGAIN}.`
      : `Mend that, ${AGAIN}. Nothing is lost.`,
  );
}

/** Prints the failure, and returns the exit code. */
export function reportFailure(cause: unknown): number {
  const { text, exitCode } = describeFailure(cause);
  console.error(stripControlCodes(text));
  return exitCode;
}

export function describeFailure(cause: unknown): { text: string; exitCode: number } {
  const error = explainFailure(cause);
  if (error instanceof UserError)
    return { text: `supervise: ${error.problem}\n${error.remedy}`, exitCode: EXIT.cannotStart };
  const detail = error instanceof Error ? error.stack : String(error);
  return {
    text: `supervise: internal error. Nothing is lost: the same command carries on.\n${detail}`,
    exitCode: EXIT.internalError,
  };
}

/** Node names the system call in such an error, and libraries keep that error as the `cause` of theirs. */
function systemCodeOf(error: unknown, depth = 3): string | undefined {
  if (!(error instanceof Error) || depth === 0) return undefined;
  const { code, syscall } = error as NodeJS.ErrnoException;
  return syscall === undefined ? systemCodeOf(error.cause, depth - 1) : code;
}

function hasWorkingFolder(): boolean {
  try {
    return existsSync(process.cwd());
  } catch {
    return false;
  }
}
