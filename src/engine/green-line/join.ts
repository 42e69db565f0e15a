import { err, ok, type Result } from '../../base/result.js';
import type { ManualResolution } from '../../core/conflicts/events.js';
import type { Event } from '../../core/events.js';
import type { Point } from '../../core/green-line/events.js';
import { landedAmendments } from '../../core/plan/amendments.js';
import { remoteBranch } from '../../core/publish/queries.js';
import { readBlob } from '../../git/blobs.js';
import { mergeTrees } from '../../git/merge.js';
import { GREEN_BRANCH } from '../../git/refs.js';
import { keyOf, writeCommit } from '../../git/write-commits.js';
import type { RunContext } from '../context.js';
import { mergeWithPlanFiles, type PlanFilesMerge } from '../plan/merge-plan-files.js';
import { itemsRevertedIn } from './reverts.js';

/** How others' commits are merged into the green line. */
interface JoinStrategy {
  message: string;
  /** The plan and the signs are never merged as plain text, and `files` holds what becomes of them. */
  merge(ours: string, theirs: string): Promise<PlanFilesMerge>;
}

/** Brings the user's new commits on the target onto the green line. */
export async function joinTarget(
  context: RunContext,
  commit: string,
): Promise<Extract<Event, { type: 'target-joined' | 'join-conflicted' }>> {
  const { target } = context.recorder.state;
  const reverted = await itemsRevertedIn(context, commit);
  const joined = await joinCommit(
    context,
    commit,
    target.resolution?.theirs === commit ? target.resolution : undefined,
    {
      message: `Merge branch '${target.name}' into ${GREEN_BRANCH}\n`,
      merge: (ours, theirs) => mergePreferringTheirPlan(context, ours, theirs, reverted),
    },
  );
  return joined.ok
    ? { type: 'target-joined', commit, point: joined.value, reverted }
    : { type: 'join-conflicted', commit, files: joined.error };
}

/** Brings others' pushes onto the green line. */
export async function joinRemote(
  context: RunContext,
  tip: string,
): Promise<Extract<Event, { type: 'remote-joined' | 'remote-conflicted' }>> {
  const { git } = context.repository;
  const { state } = context.recorder;
  if (await git.isAncestor(tip, state.line.commit)) return { type: 'remote-joined', commit: tip };

  // What was pushed while the user resolved joins next.
  const offered = state.remote.resolution;
  const resolution = offered && (await git.isAncestor(offered.theirs, tip)) ? offered : undefined;
  const commit = resolution?.theirs ?? tip;
  const joined = await joinCommit(context, commit, resolution, {
    message: `Merge remote-tracking branch '${remoteBranch(state)}' into ${state.target.name}\n`,
    merge: (ours, theirs) => mergeWithPlanFiles(git, context.planFiles, ours, theirs),
  });
  return joined.ok
    ? { type: 'remote-joined', commit, point: joined.value, reverted: await itemsRevertedIn(context, commit) }
    : { type: 'remote-conflicted', commit: tip, files: joined.error };
}

/** The green line's next tip: their commit, or a merge that rewrites neither side. It fails with the files in conflict. */
async function joinCommit(
  context: RunContext,
  commit: string,
  resolution: ManualResolution | undefined,
  strategy: JoinStrategy,
): Promise<Result<Point, string[]>> {
  const { repository, recorder, writer } = context;
  const ours = recorder.state.line.commit;
  const theirs = resolution ? await commitResolution(context, resolution, strategy) : commit;
  if (await repository.git.isAncestor(ours, theirs))
    return ok({ commit: theirs, key: await keyOf(writer, theirs) });
  const { tree, files, conflicts } = await strategy.merge(ours, theirs);
  if (conflicts.length > 0) return err(conflicts);
  return ok(await writeCommit(writer, ours, { message: strategy.message, tree, files, merges: theirs }));
}

/** The user was not asked about a plan or signs that merge by themselves. */
async function commitResolution(
  { repository, writer }: RunContext,
  { base, theirs, work }: ManualResolution,
  { message, merge }: JoinStrategy,
): Promise<string> {
  const tree = await repository.git.run(['rev-parse', `${work?.commit ?? base}^{tree}`]);
  const { files } = await merge(base, theirs);
  return (await writeCommit(writer, base, { message, tree, files, merges: theirs })).commit;
}

/** The user's version of the plan and the signs wins, and gets the fleet's ticks and additions again. */
async function mergePreferringTheirPlan(
  { repository, recorder, planFiles }: RunContext,
  ours: string,
  theirs: string,
  reverted: readonly string[] = [],
): Promise<PlanFilesMerge> {
  const { changes, ticks } = landedAmendments(recorder.state);
  const amendments = {
    changes,
    ticks: reverted.length > 0 ? ticks.filter(({ id }) => !reverted.includes(id)) : ticks,
  };
  const { tree, conflicts } = await mergeTrees(repository.git, ours, theirs);
  const files: PlanFilesMerge['files'] = new Map();
  for (const [path, edit] of planFiles.editors(amendments)) {
    const blob = path.startsWith('../') ? undefined : await readBlob(repository.git, theirs, path);
    if (blob) files.set(path, { mode: blob.mode, bytes: edit(blob.bytes) });
    else if (conflicts.includes(path)) files.set(path, undefined);
  }
  return { tree, files, conflicts: conflicts.filter((path) => !files.has(path)) };
}
