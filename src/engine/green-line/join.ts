import type { ManualResolution } from '../../core/conflicts/events.js';
import type { Event } from '../../core/events.js';
import type { Point } from '../../core/green-line/events.js';
import { readBlob } from '../../git/blobs.js';
import { type Merge, mergeTrees } from '../../git/merge.js';
import { GREEN_BRANCH } from '../../git/refs.js';
import { type Draft, keyOf, writeCommit } from '../../git/write-commits.js';
import type { RunContext } from '../context.js';

type Joined = Extract<Event, { type: 'target-joined' | 'join-conflicted' }>;

/** The commit that brings a person's commits onto the green line: theirs, or a merge that rewrites neither side. */
export async function joinTarget(context: RunContext, commit: string): Promise<Joined> {
  const { repository, recorder, planFiles, writer } = context;
  const { line, target } = recorder.state;
  const theirs =
    target.resolution?.theirs === commit ? await commitResolution(context, target.resolution) : commit;
  if (await repository.git.isAncestor(line.commit, theirs)) {
    return { type: 'target-joined', commit, point: { commit: theirs, key: await keyOf(writer, theirs) } };
  }
  const merge = await mergeTrees(repository.git, line.commit, theirs);
  const conflicts = merge.conflicts.filter(
    (path) => path !== planFiles.planPath && path !== planFiles.signsPath,
  );
  if (conflicts.length > 0) return { type: 'join-conflicted', commit, files: conflicts };
  return { type: 'target-joined', commit, point: await commitMerge(context, line.commit, theirs, merge) };
}

async function commitResolution(
  context: RunContext,
  { base, theirs, work }: ManualResolution,
): Promise<string> {
  const tree = await context.repository.git.run(['rev-parse', `${work?.commit ?? base}^{tree}`]);
  return (await commitMerge(context, base, theirs, { tree, conflicts: [], messages: [] })).commit;
}

/** The plan and the signs are never merged as text. The person's version wins, and is amended by item. */
async function commitMerge(context: RunContext, ours: string, theirs: string, merge: Merge): Promise<Point> {
  const { repository, recorder, planFiles, writer } = context;
  const files: Draft['files'] = new Map();
  for (const [path, edit] of planFiles.editors(planFiles.landed(recorder.state))) {
    const blob = path.startsWith('../') ? undefined : await readBlob(repository.git, theirs, path);
    if (blob) files.set(path, { mode: blob.mode, bytes: edit(blob.bytes) });
    else if (merge.conflicts.includes(path)) files.set(path, undefined);
  }
  const message = `Merge branch '${recorder.state.target.name}' into ${GREEN_BRANCH}\n`;
  return writeCommit(writer, ours, { message, tree: merge.tree, files, merges: theirs });
}
