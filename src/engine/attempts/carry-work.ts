import { mergeTrees } from '../../git/merge.js';
import type { Worktree } from '../../git/worktree.js';

/** Puts an earlier attempt's unfinished work into a worktree that is at `base`. False if it no longer merges. */
export async function carryWork(worktree: Worktree, base: string, work: string): Promise<boolean> {
  const { git } = worktree;
  if ((await git.commitOf(work)) === undefined) return false;
  const merge = await mergeTrees(git, base, work);
  if (merge.conflicts.length > 0) return false;
  await git.run(['read-tree', '-u', '--reset', merge.tree]);
  worktree.shareIndex();
  return true;
}
