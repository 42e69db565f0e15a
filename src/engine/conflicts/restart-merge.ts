import { listOf } from '../../base/text.js';
import { listUnmerged, markResolved, takeVersion } from '../../git/conflicted-merge.js';
import { fields, type Git } from '../../git/git.js';
import { ManualMerge, pathsOf } from './manual-merge.js';
import { MergeInProgress } from './merge-in-progress.js';

/**
 * Starts the user's merge again on the green tip, if work has landed in its files since they began. What they did in
 * the other files is carried over. Returns undefined if the merge can go on as it is.
 */
export async function restartIfOvertaken(
  old: ManualMerge,
): Promise<{ manual: ManualMerge; notice: string } | undefined> {
  const { request, ours, record } = old.merge;
  const { repository, path } = old.worktree;
  const { git } = repository;
  if (ours === request.ours) return undefined;
  const landed = new Set(await changedPaths(git, ours, request.ours));
  const isOvertaken = (file: string): boolean => landed.has(file) && !request.settled.paths.includes(file);
  const incoming = await changedPaths(
    git,
    await git.run(['merge-base', ours, request.theirs]),
    request.theirs,
  );
  const conflicted = record.files.map((file) => file.path);
  const overtaken = [...new Set([...conflicted, ...incoming])].filter(isOvertaken);
  if (overtaken.length === 0) return undefined;

  const kept = await old.saveFiles();
  const open = new Set((await listUnmerged(old.worktree.git)).map((file) => file.path));
  // A rename is carried over whole or not at all.
  const redone = old.decisions
    .map(pathsOf)
    .filter((files) => files.some((file) => landed.has(file)))
    .flat();
  const carried = [...new Set([...(await changedPaths(git, ours, kept)), ...conflicted])].filter(
    (file) => !landed.has(file) && !redone.includes(file),
  );
  const present = new Set(fields(await git.run(['ls-tree', '-r', '-z', '--name-only', kept])));

  old.merge.remove();
  const manual = await ManualMerge.open(await MergeInProgress.resume(repository, path, request));
  const { worktree } = manual;
  for (const file of carried) {
    if (present.has(file))
      await worktree.git.run(['--literal-pathspecs', 'restore', '--overlay', '--source', kept, '--', file]);
    else if (!open.has(file)) await takeVersion(worktree, file, undefined);
    if (present.has(file) && !open.has(file)) await markResolved(worktree, file);
  }
  return {
    manual,
    notice: `Work has since landed in ${listOf(overtaken)}, so choose again there. What you had is on ${kept}`,
  };
}

async function changedPaths(git: Git, from: string, to: string): Promise<string[]> {
  return fields(await git.run(['diff-tree', '-r', '-z', '--name-only', '--no-renames', from, to]));
}
