import type { ManualResolution } from '../../core/conflicts/events.js';
import type { Event } from '../../core/events.js';
import type { Point } from '../../core/green-line/events.js';
import { remoteBranch } from '../../core/publish/queries.js';
import { type Draft, keyOf, writeCommit } from '../../git/write-commits.js';
import type { RunContext } from '../context.js';
import { mergeWithPlanFiles } from '../plan/merge-plan-files.js';

type Joined = Extract<Event, { type: 'remote-joined' | 'remote-conflicted' }>;

/** The commit that brings others' pushes onto the green line: theirs, or a merge that rewrites neither side. */
export async function joinRemote(context: RunContext, tip: string): Promise<Joined> {
  const { repository, recorder, planFiles, writer } = context;
  const { git } = repository;
  const { line, remote } = recorder.state;
  if (await git.isAncestor(tip, line.commit)) return { type: 'remote-joined', commit: tip };

  // What was pushed while the person resolved joins next.
  const offer =
    remote.resolution && (await git.isAncestor(remote.resolution.theirs, tip))
      ? remote.resolution
      : undefined;
  const commit = offer?.theirs ?? tip;
  const theirs = offer ? await commitResolution(context, offer) : tip;
  if (await git.isAncestor(line.commit, theirs))
    return { type: 'remote-joined', commit, point: { commit: theirs, key: await keyOf(writer, theirs) } };
  const { conflicts, ...merge } = await mergeWithPlanFiles(git, planFiles, line.commit, theirs);
  if (conflicts.length > 0) return { type: 'remote-conflicted', commit: tip, files: conflicts };
  return { type: 'remote-joined', commit, point: await commitMerge(context, line.commit, theirs, merge) };
}

/** The person was not asked about a plan or signs that merge by themselves. */
async function commitResolution(
  context: RunContext,
  { base, theirs, work }: ManualResolution,
): Promise<string> {
  const { git } = context.repository;
  const tree = await git.run(['rev-parse', `${work?.commit ?? base}^{tree}`]);
  const { files } = await mergeWithPlanFiles(git, context.planFiles, base, theirs);
  return (await commitMerge(context, base, theirs, { tree, files })).commit;
}

async function commitMerge(
  { recorder: { state }, writer }: RunContext,
  ours: string,
  theirs: string,
  content: Pick<Draft, 'tree' | 'files'>,
): Promise<Point> {
  const message = `Merge remote-tracking branch '${remoteBranch(state)}' into ${state.target.name}\n`;
  return writeCommit(writer, ours, { ...content, message, merges: theirs });
}
