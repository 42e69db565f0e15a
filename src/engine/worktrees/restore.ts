import type { ProvisionedWorktree } from './provisioner.js';

/** Undoes what a check did to tracked files, and returns those files. What it built stays, as do the set-up's edits. */
export async function restoreTrackedFiles({ worktree, record }: ProvisionedWorktree): Promise<string[]> {
  const touched = new Set([...(await worktree.listEdited()), ...(record?.facts.edits ?? [])]);
  const edited = [...touched].filter((path) => !record?.isAsSetUp(path));
  if (edited.length === 0) return [];
  await worktree.restore(edited);
  worktree.shareIndex();
  // Checking out a submodule would also undo what the set-up did in it.
  if (record?.facts.isReusable !== false) await worktree.checkOutSubmodules();
  record?.reapply();
  return edited;
}
