import { shellQuote } from '../base/text.js';
import { UserError } from '../base/user-error.js';
import type { Git } from './git.js';
import { GREEN_BRANCH, readBranches } from './refs.js';
import { operationInProgress, type Repository } from './repository.js';

/** `merge-tree --write-tree` came with 2.38. */
const OLDEST_GIT = { major: 2, minor: 38 };
const SIGNING_TIMEOUT_MS = 20_000;

/** Who the fleet's commits are from, and whether git is set to sign them. */
export interface Authorship {
  author: string;
  committer: string;
  signs: boolean;
}

export async function requireRecentGit(git: Git): Promise<void> {
  const version = await git.run(['version']);
  const [major = 0, minor = 0] = version.match(/\d+/g)?.map(Number) ?? [];
  if (major > OLDEST_GIT.major || (major === OLDEST_GIT.major && minor >= OLDEST_GIT.minor)) return;
  throw new UserError(
    `${version} is too old`,
    `Install git ${OLDEST_GIT.major}.${OLDEST_GIT.minor} or later.`,
  );
}

export function requireNoMergeInProgress({ gitDir, root }: Repository): void {
  const operation = operationInProgress(gitDir);
  if (!operation) return;
  const abort = operation === 'bisect' ? 'git bisect reset' : `git ${operation} --abort`;
  throw new UserError(`a git ${operation} is in progress in ${root}`, `Finish it, or end it with: ${abort}`);
}

export function currentBranch({ git }: Repository): Promise<string | undefined> {
  return git
    .runOrUndefined(['symbolic-ref', '--quiet', 'HEAD'])
    .then((ref) => ref?.replace('refs/heads/', ''));
}

/** The branch to land on. Its commit is null in a repository that has none yet. */
export async function findTarget(
  repository: Repository,
  wanted: string | undefined,
): Promise<{ name: string; commit: string | null }> {
  const current = await currentBranch(repository);
  const name = wanted ?? current;
  if (name === undefined) {
    throw new UserError(
      'HEAD is detached, so there is no branch to land on',
      'Switch to a branch (git switch main), or name one with --target.',
    );
  }
  const branches = await readBranches(repository, [name, GREEN_BRANCH, 'supervise']);
  if (name === GREEN_BRANCH || branches.get(GREEN_BRANCH)?.checkout) {
    throw new UserError(
      `${GREEN_BRANCH} is the fleet's own branch, and it is checked out or named as the target`,
      `Switch to the branch to land on. To look at the green line: git switch --detach ${GREEN_BRANCH}`,
    );
  }
  if (branches.has('supervise')) {
    throw new UserError(
      `a branch named supervise keeps git from creating ${GREEN_BRANCH}`,
      'Rename it: git branch -m supervise NEW-NAME',
    );
  }
  const commit = branches.get(name)?.commit;
  if (commit === undefined && name !== current) {
    throw new UserError(`there is no branch ${name}`, `Create it first: git branch ${shellQuote(name)}`);
  }
  return { name, commit: commit ?? null };
}

export async function readAuthorship({ git }: Repository): Promise<Authorship> {
  const [author, committer, signs] = await Promise.all([
    identity(git, 'GIT_AUTHOR_IDENT'),
    identity(git, 'GIT_COMMITTER_IDENT'),
    git.runOrUndefined(['config', '--type=bool', 'commit.gpgSign']),
  ]);
  if (signs === 'true') await probeSigning(git);
  return { author, committer, signs: signs === 'true' };
}

export function emptyTree(git: Git): Promise<string> {
  return git.run(['hash-object', '-w', '-t', 'tree', '--stdin'], { input: '' });
}

/** A name and address that a user set, not the ones that git would guess from the host. */
async function identity(git: Git, variable: string): Promise<string> {
  const result = await git.tryRun(['-c', 'user.useConfigOnly=true', 'var', variable]);
  if (result.exitCode === 0) return result.stdout.toString().replace(/ \d+ [+-]\d+\n$/, '');
  throw new UserError(
    'git has no identity to commit with',
    'Set one: git config user.name "Your Name" && git config user.email you@example.com',
  );
}

async function probeSigning(git: Git): Promise<void> {
  const args = ['commit-tree', '-S', '-m', 'Probe signing', await emptyTree(git)];
  const result = await git.tryRun(args, { timeoutMs: SIGNING_TIMEOUT_MS });
  if (result.exitCode === 0) return;
  throw new UserError(
    `commit.gpgSign is on, but git cannot sign unattended: ${result.stderr}`,
    'Unlock the key in gpg-agent or ssh-agent, or turn signing off here: git config commit.gpgSign false',
  );
}
