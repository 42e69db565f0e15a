import { accessSync, constants, existsSync, lstatSync, mkdirSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';
import { UserError } from '../../base/user-error.js';

/** Holds the folders of all this user's fleets. A service account or a container's user often has no home to write in. */
export function stateFolder(env: NodeJS.ProcessEnv): string {
  if (env.XDG_STATE_HOME && isAbsolute(env.XDG_STATE_HOME)) return join(env.XDG_STATE_HOME, 'supervise');
  const usual = join(env.HOME ?? homedir(), '.local/state/supervise');
  return isAbsolute(usual) && canMake(usual) ? usual : privateTemporaryFolder(env.TMPDIR || tmpdir());
}

function canMake(folder: string): boolean {
  if (!existsSync(folder)) return canMake(dirname(folder));
  try {
    accessSync(`${folder}/`, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** Every command must find it again, so its name can be guessed, and another user may have taken it. */
function privateTemporaryFolder(parent: string): string {
  const user = process.getuid?.();
  const folder = join(parent, `supervise-state-${user}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const found = lstatSync(folder);
  if (found.isDirectory() && found.uid === user) return folder;
  throw new UserError(
    `your home folder cannot be written to, and ${folder} is not a folder of yours`,
    'Set XDG_STATE_HOME to a folder for the worktrees.',
  );
}
