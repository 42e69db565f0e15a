import { UserError } from '../../base/user-error.js';
import { SHELL_NAME } from '../../git/persistent-shell.js';
import type { Repository } from '../../git/repository.js';
import { jobIdPrefix, ownersVariable } from '../../process/marks.js';
import { endOrphans } from '../../process/orphans.js';
import { awaitEnd } from '../../process/sweep.js';
import { scan } from '../../process/table/scan.js';
import { acquireLock } from '../control/lock.js';
import { needsRepair, noteRepairs, repairRepository } from '../recovery/repair.js';
import { explainDiskFull } from '../storage/disk.js';
import type { Paths } from '../storage/paths.js';

export const ENDED_ORPHANS = 'Ended the processes that the last supervisor left behind';

const GIT_WAIT_MS = 60_000;
/** A git or one of our git scripts, and not a daemon that it started, such as gpg-agent. */
const GIT_COMMAND = new RegExp(`(?:^|/)git |^sh -ec |^sh -s ${SHELL_NAME}`);

/**
 * Cleans up after a dead supervisor, and repairs what it or a power cut left in the repository.
 * Its git commands are awaited instead, because one may be halfway through the user's checkout.
 * The caller holds the repository's lock.
 */
export async function cleanUpPreviousSupervisor(repository: Repository, paths: Paths): Promise<void> {
  const { git } = repository;
  if ((await endOrphans(paths.jobs)) > 0) noteRepairs(paths, [ENDED_ORPHANS]);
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
  await repairRepository(repository, paths);
}

/** Does that ahead of a run, where the branches or the plan could not be read otherwise. */
export async function repairIfDamaged(repository: Repository, paths: Paths): Promise<void> {
  if (!needsRepair(repository, paths)) return;
  const lock = acquireLock(paths.store);
  try {
    await cleanUpPreviousSupervisor(repository, paths);
  } catch (error) {
    throw explainDiskFull(error);
  } finally {
    lock.release();
  }
}
