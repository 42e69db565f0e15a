import { join } from 'node:path';
import { looksCutShort } from '../base/durable.js';
import type { Worktree } from './worktree.js';

/** Whether git reads the file to learn what to commit, and how. */
export function isRuleFile(path: string): boolean {
  return /(^|\/)\.git(ignore|attributes|modules)$/.test(path);
}

/**
 * Puts back the rule files of `base` that a power cut has emptied. Without them, a snapshot would take ignored files,
 * keys among them. Returns whether there were any.
 */
export async function restoreCutRuleFiles(worktree: Worktree, base: string): Promise<boolean> {
  const { git, path: top } = worktree;
  const listing = await git.run(['ls-tree', '-r', '-z', '--long', base]);
  const cut = [...listing.matchAll(/100\d+ blob \w+ +[1-9]\d*\t([^\0]+)/g)]
    .map(([, path = '']) => path)
    .filter((path) => isRuleFile(path) && looksCutShort(join(top, path)));
  if (cut.length === 0) return false;
  worktree.clearStaleGitFiles();
  const script = 'git read-tree "$1"; git checkout-index --force -z --stdin';
  await git.script('restore the ignore rules', script, [base], { input: cut.map((path) => `${path}\0`) });
  return true;
}
