import { UserError } from '../../base/user-error.js';
import { SHELL_NAME } from '../../git/persistent-shell.js';
import type { Repository } from '../../git/repository.js';
import { jobIdPrefix, ownersVariable } from '../../process/marks.js';
import { endOrphans } from '../../process/orphans.js';
import { awaitEnd } from '../../process/sweep.js';
import { scan } from '../../process/table/scan.js';
import type { Paths } from '../storage/paths.js';

const GIT_WAIT_MS = 60_000;
/** A git or one of our git scripts, and not a daemon that it started, such as gpg-agent. */
const GIT_COMMAND = new RegExp(`(?:^|/)git |^sh -ec |^sh -s ${SHELL_NAME}`);

/**
 * Cleans up after a dead supervisor, and returns how many processes of its jobs that ended.
 * Its git commands are awaited instead, because one may be halfway through the user's checkout.
 * The caller holds the repository's lock.
 */
export async function cleanUpPreviousSupervisor({ git }: Repository, paths: Paths): Promise<number> {
  const orphans = await endOrphans(paths.jobs);
  const mark = `git-${jobIdPrefix(paths.store)}`;
  const gits = (await scan())
    .markedBy(mark)
    .filter((info) => info.session === info.pid && GIT_COMMAND.test(info.commandLine()));
  const [stuck] = await awaitEnd(gits, GIT_WAIT_MS);
  if (stuck) {
    throw new UserError(
      `a git command of the last supervisor is still running, as process ${stuck.pid}`,
      'Let it finish or end it, then run the same command.',
    );
  }
  // Mark our own git commands, so that the next supervisor can wait for them too.
  git.env.SUPERVISE_OWNERS = ownersVariable(mark, git.env);
  return orphans;
}
