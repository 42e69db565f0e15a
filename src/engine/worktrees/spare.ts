import { existsSync, rmSync } from 'node:fs';
import { execa } from 'execa';
import { removeTree } from '../../base/remove-tree.js';
import { modeOf } from '../../core/mission/modes.js';
import type { RunContext } from '../context.js';
import { pooledWorktrees } from '../recovery/worktree-records.js';
import { locateWorktree } from './lease.js';

/** After an achieved run. What stays is unsaved work, a loop's notes, and one gate worktree for its `keep` caches. */
export async function removeSpareWorktrees({
  repository,
  paths,
  settings,
  recorder,
}: RunContext): Promise<void> {
  const needed = [
    ...(settings.keep.length > 0 ? [locateWorktree(paths, { kind: 'gate', number: 1 }).path] : []),
    ...(modeOf(recorder.state).hasOwnNotes
      ? [locateWorktree(paths, { kind: 'worker', number: 1 }).path]
      : []),
  ];
  const spare = pooledWorktrees(repository, paths).filter(
    ({ path, marks }) => !needed.includes(path) && marks.lastWork()?.isSaved !== false,
  );
  await Promise.all([
    remove(paths.installs),
    ...spare.map(async ({ path, gitDir }) => {
      if (await remove(path)) rmSync(gitDir, { recursive: true, force: true });
    }),
  ]);
}

/** `rm` takes a fraction of Node's time for a large tree. What neither can remove is left to `supervise clean`. */
async function remove(path: string): Promise<boolean> {
  if (!existsSync(path) || !(await execa('rm', ['-rf', '--', path], { reject: false })).failed) return true;
  return removeTree(path).then(
    () => true,
    () => false,
  );
}
