import type { Git } from './git.js';
import { isOfAnotherRepository } from './ownership.js';
import type { Repository } from './repository.js';

export const GREEN_BRANCH = 'supervise/green';
export const GREEN_REF = `refs/heads/${GREEN_BRANCH}`;
export const TAG_PREFIX = 'supervise/green-';

/** With a number after it, keeps the newest candidates safe from `git gc`. */
export const CANDIDATE_REF = 'refs/supervise/candidate';
export const ATTEMPT_REFS = 'refs/supervise/attempts';
export const SAVED_REFS = 'refs/supervise/saved';

export const ITEM_TRAILER = 'Supervise-Item';
export const REVERT_TRAILER = 'Supervise-Revert';
export const RESET_TRAILER = 'Supervise-Reset';
export const PLAN_CHANGE_TRAILER = 'Supervise-Records';

/** The ref leaves out the item's id, which may hold characters that a ref cannot. */
export function attemptRef(run: string, attempt: number): string {
  return `${ATTEMPT_REFS}/${run}/${attempt}`;
}

/** Puts an object that would otherwise be lost on a ref of its own, and returns the ref. */
export async function saveAside({ git }: Repository, label: string, object: string): Promise<string> {
  const ref = `${SAVED_REFS}/${label}-${object.slice(0, 12)}`;
  await git.run(['update-ref', ref, object]);
  return ref;
}

/**
 * Shell that puts `$commit` on the ref `$2`. If that ref exists, the journal has lost track of it, and what it holds
 * is saved aside unless the files are the same.
 */
export const PUT_ON_REF = `
git update-ref "$2" "$commit" '' 2>/dev/null || {
  if old=$(git rev-parse --quiet --verify "$2") && ! git diff-tree --quiet -r "$old" "$commit"; then
    git update-ref "${SAVED_REFS}/replaced-$(printf %.12s "$old")" "$old"
  fi
  git update-ref "$2" "$commit"
}`;

/** Puts an attempt's commit on its ref, and loses nothing that the ref held. */
export async function putOnRef(git: Git, ref: string, commit: string): Promise<void> {
  await git.script('save the work', `commit=$1${PUT_ON_REF}`, [commit, ref]);
}

export interface Branch {
  commit: string;
  /** The folder that has it checked out. */
  checkout?: string;
}

/** The branches that exist among those named, read with one git command. */
export async function readBranches(repository: Repository, names: string[]): Promise<Map<string, Branch>> {
  const format = '--format=%(refname:lstrip=2)%00%(objectname)%00%(worktreepath)';
  const output = await repository.worktreeLock(() =>
    repository.git.run(['for-each-ref', format, ...names.map((name) => `refs/heads/${name}`)]),
  );
  const branches = new Map<string, Branch>();
  for (const line of output.split('\n')) {
    const [name = '', commit, checkout] = line.split('\0');
    const isOwn = checkout && !isOfAnotherRepository(repository, checkout);
    if (commit && names.includes(name))
      branches.set(name, { commit, checkout: isOwn ? checkout : undefined });
  }
  return branches;
}
