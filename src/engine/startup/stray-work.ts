import { basename } from 'node:path';
import { fold } from '../../core/fold.js';
import { GitError } from '../../git/git.js';
import { ATTEMPT_REFS, attemptRef, saveAside } from '../../git/refs.js';
import { Worktree } from '../../git/worktree.js';
import { pooledWorktrees } from '../recovery/worktree-records.js';
import { isDiskFull } from '../storage/disk.js';
import { parseWorktreeName } from '../worktrees/lease.js';
import { rescueWork } from '../worktrees/rescue.js';
import type { RunInputs } from './run-inputs.js';

/** Saves the work in worktrees and on refs that no attempt of this run is going to take up. Returns warnings. */
export async function saveStrayWork(inputs: RunInputs, copies: Set<string>): Promise<string[]> {
  return [...(await saveWorktrees(inputs, copies)), ...(await moveUnknownRefs(inputs))];
}

async function saveWorktrees(inputs: RunInputs, copies: Set<string>): Promise<string[]> {
  const { repository, paths, target, journal, resumed } = inputs;
  const last = resumed ?? fold(journal.events);
  const unfinished = [...(last?.attempts.running.values() ?? [])].filter(
    ({ summary }) => summary === undefined,
  );
  const warnings: string[] = [];
  for (const { path, marks } of pooledWorktrees(repository, paths)) {
    const work = marks.lastWork();
    const attempt = unfinished.find(({ worktree }) => worktree === path);
    // Without marks there is only the journal's word, which is not taken where events may be lost.
    const isUnsaved = work ? !work.isSaved : attempt || marks.isSuspect || journal.damaged.length > 0;
    const isTakenUp = resumed && attempt && work?.ref === attemptRef(resumed.run.id, attempt.id);
    if (!isUnsaved || isTakenUp || !parseWorktreeName(basename(path))?.isWorker) continue;
    if (!work && resumed && attempt && !marks.isSuspect && journal.damaged.length === 0) continue;
    const worktree = Worktree.find(repository, path);
    try {
      const warning =
        worktree && (await rescueWork(worktree, copies, attempt?.base ?? target.commit ?? undefined));
      if (warning) warnings.push(warning);
    } catch (error) {
      if (!(error instanceof GitError) || isDiskFull(error)) throw error;
      // The pool tries again, and then moves the worktree aside.
      await marks.noteUnsaved({ ref: work?.ref ?? '', base: work?.base ?? '' });
    }
  }
  return warnings;
}

/** A journal that has lost its last events gives out the same attempt numbers again. */
async function moveUnknownRefs({ repository, resumed }: RunInputs): Promise<string[]> {
  if (!resumed) return [];
  const { git } = repository;
  const prefix = `${ATTEMPT_REFS}/${resumed.run.id}/`;
  const listing = await git.run(['for-each-ref', '--format=%(objectname) %(refname)', prefix]);
  const warnings: string[] = [];
  for (const [, commit = '', ref = ''] of listing.matchAll(/^(\w+) (\S+)$/gm)) {
    if (!(Number.parseInt(ref.slice(prefix.length), 10) > resumed.attempts.lastId)) continue;
    warnings.push(
      `The work of an attempt that the journal has lost is kept as ${await saveAside(repository, 'attempt', commit)}`,
    );
    await git.run(['update-ref', '-d', ref]);
  }
  return warnings;
}
