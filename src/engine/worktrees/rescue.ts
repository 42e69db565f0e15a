import { readdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { SAVED_REFS } from '../../git/refs.js';
import { snapshot } from '../../git/snapshot.js';
import type { Worktree } from '../../git/worktree.js';
import { loopNotesIn } from '../attempts/work/notes.js';
import { SetupRecord } from './setup-record.js';
import { Keep, sweep } from './untracked.js';

/** Puts files that no attempt accounts for on a ref. Returns a warning that names it, unless nothing had changed. */
export async function rescueWork(
  worktree: Worktree,
  copies: Set<string>,
  fallbackBase = 'HEAD',
): Promise<string | undefined> {
  const { git, marks, path } = worktree;
  const record = SetupRecord.read(worktree);
  const base = marks.lastWork()?.base;
  const { work } = await snapshot(worktree, {
    base: (base && (await git.commitOf(base))) || (await git.run(['rev-parse', fallbackBase])),
    ref: `${SAVED_REFS}/${basename(path)}-${Date.now()}`,
    message: `What ${basename(path)} held, unknown to the journal\n`,
    isGuarded: () => false,
    isForeign: (file) => copies.has(file) || record?.isAsSetUp(file) === true,
  });
  marks.noteSaved();
  return (
    work && `${basename(path)} held files that the journal does not account for. They are kept as ${work.ref}`
  );
}

/** Leaves nothing that a later job could take for sound. A loop's copies and notes stay. */
export async function emptyWorktree(
  worktree: Worktree,
  loop?: { copies: Set<string>; folder: string },
): Promise<void> {
  const { path, gitDir, marks } = worktree;
  SetupRecord.remove(worktree);
  rmSync(join(gitDir, 'index'), { force: true });
  const keep = new Keep(loop ? loopNotesIn(loop.folder) : []);
  // With neither an index nor a `.git`, the worktree's record would be pruned by `git gc`.
  const stays = new Set(['.git', ...(loop?.copies ?? [])]);
  await sweep({ root: path, paths: readdirSync(path) }, keep, (entry) => stays.has(entry.path));
  marks.isSuspect = false;
}
