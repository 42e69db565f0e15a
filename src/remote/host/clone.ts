import { createHash, randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { UserError } from '../../base/user-error.js';
import { acquireLock, type Lock, LockHeldError } from '../../engine/control/lock.js';
import { gitAsJob } from '../../engine/publish/network-git.js';
import { cleanUpPreviousSupervisor } from '../../engine/startup/previous-supervisor.js';
import { editInPlace } from '../../engine/storage/files.js';
import { canonical, type Paths, pathsFor } from '../../engine/storage/paths.js';
import { stateFolder } from '../../engine/storage/state-folder.js';
import { Git } from '../../git/git.js';
import { NetworkError } from '../../git/network.js';
import { requireRecentGit } from '../../git/preflight.js';
import { openRepository, type Repository } from '../../git/repository.js';
import { TransferRemote } from '../../git/transfer-remote.js';
import type { HostOptions } from './options.js';

/**
 * A host's own copy of the project. Nothing is checked out at its top, which holds only the files that worktrees get.
 */
export interface Clone {
  /** Unique among all clones on all machines. */
  id: string;
  folder: string;
  repository: Repository;
  transferRemote: TransferRemote;
  paths: Paths;
  close(): Promise<void>;
}

export async function openClone({ repo, name, env }: HostOptions, stop: AbortSignal): Promise<Clone> {
  const folder = canonical(join(stateFolder(env), 'hosts', `${name}-${digest(repo)}`));
  const lock = lockFolder(folder, name);
  const root = join(folder, 'clone');
  const outside = Git.at(folder, env);
  await requireRecentGit(outside);
  if (!existsSync(root)) await makeClone(outside, repo, root, stop);

  const repository = await openRepository(root, env);
  const paths = pathsFor(repository.commonDir, { XDG_STATE_HOME: folder });
  mkdirSync(paths.store, { recursive: true });
  await cleanUpPreviousSupervisor(repository, paths);
  repository.git.launcher.keepShells(repository.git.env, join(paths.home, 'git-input'));
  const transferRemote = new TransferRemote(gitAsJob(repository.git, paths), 'origin', repo);
  whenAborted(stop, () => transferRemote.shortenTimeouts());
  return {
    id: digest(`${hostname()}\0${folder}\0${saltOf(folder)}`),
    folder,
    repository,
    transferRemote,
    paths,
    close: () => repository.git.launcher.close().finally(() => lock.release()),
  };
}

function lockFolder(folder: string, name: string): Lock {
  try {
    return acquireLock(folder);
  } catch (error) {
    if (!(error instanceof LockHeldError)) throw error;
    throw new UserError(
      `process ${error.holder.pid} already lends this machine to that repository, as ${name}`,
      'Give that one more --workers, or this one another --name.',
    );
  }
}

/** Clones into a draft folder and then renames it, so that an interrupted clone is never used. */
async function makeClone(git: Git, repo: string, root: string, stop: AbortSignal): Promise<void> {
  const draft = `${root}.draft`;
  rmSync(draft, { recursive: true, force: true });
  const transferRemote = new TransferRemote(git, repo, repo);
  whenAborted(stop, () => transferRemote.shortenTimeouts(0));
  try {
    await transferRemote.clone(draft);
  } catch (error) {
    if (!(error instanceof NetworkError)) throw error;
    throw new UserError(
      error.message,
      'Correct --repo, and see that git can fetch from it and push to it without a prompt.',
    );
  }
  // For the commits of attempts. What lands is committed by the supervisor.
  await git
    .in(draft)
    .script(
      'name a committer',
      'git config user.name supervise; git config user.email supervise@localhost',
      [],
    );
  renameSync(draft, root);
}

/**
 * Machines that were made from one image share their host name and their paths, so a random salt keeps their clone
 * ids apart.
 */
function saltOf(folder: string): string {
  const path = join(folder, 'salt');
  editInPlace(path, (salt) => salt ?? Buffer.from(randomUUID()));
  return readFileSync(path, 'utf8');
}

function whenAborted(signal: AbortSignal, act: () => void): void {
  if (signal.aborted) act();
  else signal.addEventListener('abort', act);
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 10);
}
