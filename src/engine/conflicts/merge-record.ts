import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { State } from '../../core/state.js';
import type { Repository } from '../../git/repository.js';
import { Worktree } from '../../git/worktree.js';
import type { Paths } from '../storage/paths.js';
import { foldersIn } from '../worktrees/foreign-pool.js';
import { conflictPath } from '../worktrees/lease.js';

const mergeRecordSchema = z.object({
  ours: z.string(),
  /** The user has sent it to the gates, and changed nothing since. */
  isSubmitted: z.boolean().optional(),
  files: z.array(
    z.object({
      path: z.string(),
      kind: z.enum(['content', 'add/add', 'binary', 'delete/modify', 'rename', 'lock file']),
      base: z.string().optional(),
      ours: z.string().optional(),
      theirs: z.string().optional(),
    }),
  ),
});
export type MergeRecord = z.infer<typeof mergeRecordSchema>;

export function readMergeRecord(worktree: Worktree): MergeRecord | undefined {
  try {
    return mergeRecordSchema.parse(JSON.parse(readFileSync(recordPath(worktree), 'utf8')));
  } catch {
    return undefined;
  }
}

export function writeMergeRecord(worktree: Worktree, record: MergeRecord): void {
  writeFileSync(recordPath(worktree), JSON.stringify(record));
}

export function removeWorktree({ path, gitDir }: Worktree): void {
  for (const folder of [path, gitDir]) rmSync(folder, { recursive: true, force: true });
}

/** A resolution's worktree stays until its item has landed, so that one which the gates refuse reopens as it was left. */
export function removeSettledMerges(repository: Repository, paths: Paths, state: State): void {
  const folders = foldersIn(paths.conflicts);
  if (folders.length === 0) return;
  const open = [...state.plan.backlog].flatMap(({ conflict }) =>
    conflict ? conflictPath(paths, conflict.commit) : [],
  );
  for (const path of folders) {
    const worktree = open.includes(path) ? undefined : Worktree.find(repository, path);
    if (worktree && readMergeRecord(worktree)?.isSubmitted) removeWorktree(worktree);
  }
}

function recordPath({ gitDir }: Worktree): string {
  return join(gitDir, 'supervise-merge.json');
}
