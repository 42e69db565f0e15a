import { execa } from 'execa';
import { digestOutput } from '../../base/output-digest.js';
import { listOf } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import type { Side } from '../../core/conflicts/hunks.js';
import type { Command } from '../../core/run/commands.js';
import type { State } from '../../core/state.js';
import type { PendingConflict } from '../../core/views/pending-conflicts.js';
import { findLeftoverMarkers } from '../../git/conflicted-merge.js';
import { ATTEMPT_REFS } from '../../git/refs.js';
import { snapshot } from '../../git/snapshot.js';
import { inheritedEnvironment } from '../../process/environment.js';
import { type Receipt, sendOrJournal } from '../control/client.js';
import type { Project } from '../startup/project.js';
import { conflictPath } from '../worktrees/lease.js';
import { ManualMerge } from './manual-merge.js';
import { MergeInProgress } from './merge-in-progress.js';
import { writeMergeRecord } from './merge-record.js';
import { restartIfOvertaken } from './restart-merge.js';

/** Opens the conflict in a worktree of its own, with any earlier choices kept. The user's checkout is not touched. */
export async function openPendingMerge(
  { repository, settings, paths }: Project,
  state: State,
  pending: PendingConflict,
): Promise<{ manual: ManualMerge; notice?: string }> {
  // The plan and signs are settled without asking, unless someone else's push conflicts in them.
  const planFiles = [state.plan.path, settings.signs].filter(
    (path) => !(pending.kind === 'remote' && pending.files.includes(path)),
  );
  const merge = await MergeInProgress.resume(repository, conflictPath(paths, pending.commit), {
    ours: pending.ours ?? state.line.commit,
    theirs: pending.commit,
    lockFiles: settings.lockFiles,
    settled: { paths: planFiles, side: pending.kind === 'item' ? 'ours' : 'theirs' },
  });
  const manual = await ManualMerge.open(merge);
  return (await restartIfOvertaken(manual)) ?? { manual };
}

/** Hands the resolved merge to the run, which gates it. Throws a UserError while any of it is unresolved. */
export async function submitResolution(
  project: Project,
  state: State,
  pending: PendingConflict,
  manual: ManualMerge,
): Promise<Receipt> {
  const { merge } = manual;
  const command = await commitResolution(project, state, pending, manual);
  if (pending.kind !== 'item') return closeMerge(project, merge, command);
  writeMergeRecord(merge.worktree, { ...merge.record, isSubmitted: true });
  return sendOrJournal(project.paths, command);
}

/** Resolves every file that is still open by taking one side, and submits the result. */
export async function resolveWithSide(
  project: Project,
  state: State,
  pending: PendingConflict,
  side: Side,
): Promise<Receipt> {
  const { manual } = await openPendingMerge(project, state, pending);
  // After a resolution that was refused, the side that is asked for now holds for every file.
  if (state.plan.items.get(pending.subject)?.attempts.at(-1)?.kind === 'check')
    for (const { path } of manual.decisions) await manual.startOver(path);
  for (const { path, kind } of manual.decisions) if (kind === 'lock file') await manual.takeFile(path, side);
  // A rename takes two choices where the text conflicts too.
  for (let round = 0; round < 2; round++)
    for (const { path, isResolved } of await manual.files())
      if (!isResolved) await manual.takeFile(path, side);
  return submitResolution(project, state, pending, manual);
}

/** Removes the merge's worktree only once the run has taken `command`, so that a refusal loses no choice. */
export async function closeMerge(
  { paths }: Project,
  merge: MergeInProgress,
  command: Command,
): Promise<Receipt> {
  const receipt = await sendOrJournal(paths, command);
  merge.remove();
  return receipt;
}

/** Saves the resolved worktree on a ref, and returns the command that offers that commit to the run. */
async function commitResolution(
  { settings }: Project,
  state: State,
  pending: PendingConflict,
  manual: ManualMerge,
): Promise<Command> {
  const { merge } = manual;
  const { worktree, ours: base } = merge;
  const unresolved = (await manual.files()).filter(({ isResolved }) => !isResolved).map(({ path }) => path);
  if (unresolved.length > 0)
    throw new UserError(
      `${listOf(unresolved)} ${unresolved.length === 1 ? 'is' : 'are'} not resolved yet.`,
      'Take a side, or edit it.',
    );

  for (const line of merge.regenerators) {
    const options = { env: inheritedEnvironment(), extendEnv: false, timeout: settings.limits.gateTimeMs };
    const result = await execa('sh', ['-c', line], {
      ...options,
      cwd: worktree.path,
      stdin: 'ignore',
      all: true,
      reject: false,
    });
    if (result.failed) {
      const remedy = `Mend the manifests in ${worktree.path}, or set lockFiles in supervise.yaml.`;
      throw new UserError(
        `the lock file could not be made again (${line}): ${digestOutput(result.all, 1000)}`,
        remedy,
      );
    }
  }
  const { work } = await snapshot(worktree, {
    base,
    ref: `${ATTEMPT_REFS}/${state.run.id}/resolved-${Date.now()}`,
    message: `A person's resolution for ${pending.subject}\n`,
    isGuarded: (path) => pending.kind === 'item' && path === state.plan.path,
    isForeign: () => false,
    landsOutsideLinks: true,
    landsClones: true,
  });
  const markers = await findLeftoverMarkers(worktree.git, {
    ours: base,
    theirs: pending.commit,
    resolved: work?.commit ?? base,
  });
  if (markers.length > 0)
    throw new UserError(`a conflict marker is left at ${listOf(markers)}.`, 'Edit it out.');
  const resolved = { theirs: pending.commit, base, work };
  if (pending.kind === 'remote') return { name: 'resolve-remote', offer: resolved };
  return { name: 'resolve', item: pending.kind === 'item' ? pending.subject : undefined, offer: resolved };
}
