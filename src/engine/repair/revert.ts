import { listOf } from '../../base/text.js';
import type { Outcome } from '../../core/attempts/outcome.js';
import type { Attempt } from '../../core/attempts/state.js';
import type { ItemState } from '../../core/plan/state.js';
import { readBlob } from '../../git/blobs.js';
import { mergeTrees } from '../../git/merge.js';
import { attemptRef, putOnRef } from '../../git/refs.js';
import { type Draft, writeCommit } from '../../git/write-commits.js';
import type { RunContext } from '../context.js';

/** A reset's attempt: takes its commits back one by one, with no agent and no checkout. The queue gates the result. */
export async function revertLandings(
  context: RunContext,
  attempt: Attempt,
  { reset, item }: ItemState,
): Promise<Outcome> {
  const { repository, recorder } = context;
  const { git } = repository;
  const ref = attemptRef(recorder.state.run.id, attempt.id);
  const remaining = [...(reset?.remaining ?? [])];
  let tip = reset?.from ?? attempt.base;
  for (let commit = remaining.shift(); commit !== undefined; commit = remaining.shift()) {
    const theirs = await inverseOf(context, commit);
    const merge = await mergeTrees(git, tip, theirs);
    if (merge.conflicts.length > 0) {
      await putOnRef(git, ref, tip);
      await putOnRef(git, `${ref}-inverse`, theirs);
      const reason = `reverting ${commit.slice(0, 7)} conflicts with later work in ${listOf(merge.conflicts)}`;
      return { kind: 'conflicted', reason, ours: tip, theirs, files: merge.conflicts, remaining };
    }
    tip = await git.run(['commit-tree', '--no-gpg-sign', '-m', `Revert ${commit}`, '-p', tip, merge.tree]);
  }
  await putOnRef(git, ref, tip);
  recorder.record({
    type: 'work-saved',
    attempt: attempt.id,
    work: { commit: tip, ref },
    summary: item.detail,
  });
  return { kind: 'done' };
}

/** A child of the commit that undoes it, so that merging the child is a revert. The plan is unticked by item instead. */
async function inverseOf({ repository: { git }, writer }: RunContext, commit: string): Promise<string> {
  const tree = await git.run(['rev-parse', `${commit}^^{tree}`]);
  const files: Draft['files'] = new Map();
  if (writer.planPath !== undefined) files.set(writer.planPath, await readBlob(git, commit, writer.planPath));
  return (await writeCommit(writer, commit, { message: `Revert ${commit}\n`, tree, files })).commit;
}
