import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { LimitFunction } from 'p-limit';
import pLimit from 'p-limit';
import { UserError } from '../base/user-error.js';
import { Git } from './git.js';

export interface Repository {
  /** The top of the checkout that the command was run in. */
  root: string;
  /** That checkout's own git folder. */
  gitDir: string;
  /** The git folder that all worktrees share. */
  commonDir: string;
  git: Git;
  /**
   * Git commands that add, list or remove worktrees must run one at a time, or they read each other's half-written
   * folders.
   */
  worktreeLock: LimitFunction;
}

export async function openRepository(cwd: string, env: Record<string, string>): Promise<Repository> {
  const git = Git.at(cwd, env);
  const found = await git.tryRun(['rev-parse', '--show-toplevel', '--absolute-git-dir', '--git-common-dir']);
  if (found.exitCode === undefined) {
    throw new UserError('git is not on the PATH', 'Install git 2.38 or later.');
  }
  const [root, gitDir, commonDir] = found.stdout.toString().split('\n');
  if (found.exitCode !== 0 || !root || !gitDir || !commonDir) {
    throw new UserError(
      `${cwd} is not inside a git repository's working tree (${found.stderr.split('\n')[0]})`,
      'Run supervise inside your project, or make this folder one with: git init',
    );
  }
  return { root, gitDir, commonDir: resolve(cwd, commonDir), git: git.in(root), worktreeLock: pLimit(1) };
}

/** The checkout that the command was run in, and then the repository's main one if that is another. */
export function checkoutsOf({ root, commonDir }: Repository): string[] {
  const main = basename(commonDir) === '.git' ? [realpathSync(dirname(commonDir))] : [];
  return [...new Set([root, ...main])];
}

/** Every linked worktree's folder, with its own folder inside the common git folder. */
export function linkedWorktrees({
  commonDir,
}: Pick<Repository, 'commonDir'>): { path: string; gitDir: string }[] {
  const parent = join(commonDir, 'worktrees');
  if (!existsSync(parent)) return [];
  return readdirSync(parent).flatMap((name) => {
    const gitDir = join(parent, name);
    const pointer = readText(join(gitDir, 'gitdir'));
    return pointer && !pointer.includes('\0') ? [{ path: dirname(resolve(gitDir, pointer)), gitDir }] : [];
  });
}

const OPERATIONS = {
  'rebase-merge': 'rebase',
  'rebase-apply/applying': 'am',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  BISECT_START: 'bisect',
};

/** The git command that is halfway through in that checkout, if any. */
export function operationInProgress(gitDir: string): string | undefined {
  return Object.entries(OPERATIONS).find(([marker]) => existsSync(join(gitDir, marker)))?.[1];
}

/** A rebase or bisection detaches HEAD, so its branch looks free to move although it is not. */
export function isBranchInUse(repository: Repository, branch: string): boolean {
  const gitDirs = [repository.commonDir, ...linkedWorktrees(repository).map(({ gitDir }) => gitDir)];
  return gitDirs.some((gitDir) =>
    ['rebase-merge/head-name', 'rebase-apply/head-name', 'BISECT_START'].some(
      (file) => readText(join(gitDir, file))?.replace('refs/heads/', '') === branch,
    ),
  );
}

export function readText(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8').trim();
  } catch {
    return undefined;
  }
}
