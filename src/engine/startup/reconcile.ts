import { UserError } from '../../base/user-error.js';
import { missedLanding } from '../../core/green-line/recover.js';
import { type GreenBranch, readLine } from '../../git/green-line.js';
import { GREEN_BRANCH, GREEN_REF } from '../../git/refs.js';
import { keyOf } from '../../git/write-commits.js';
import type { RunContext } from '../context.js';

/**
 * Brings the journal in step with the green line after a crash. Commits with our trailers have landed, whatever
 * the journal missed. They are still not taken for green unless a gate's verdict on that tree is on record.
 */
export async function reconcileLine(context: RunContext, greenBranch: GreenBranch): Promise<void> {
  const { repository, recorder, writer } = context;
  const { line } = recorder.state;
  if ((await repository.git.commitOf(line.commit)) === undefined) {
    throw new UserError(
      `the green line's commit ${line.commit} is no longer in the repository`,
      'Start again from the target as it is: supervise --new',
    );
  }
  const green = await repository.git.commitOf(GREEN_REF);
  if (green === undefined || green === line.commit) return;
  // The join is simply done again.
  if (line.move?.kind === 'join') return greenBranch.moveTo(line.commit);
  if (!(await repository.git.isAncestor(line.commit, green))) return;

  const missed = missedLanding(await readLine(repository, line.commit, green));
  if (!missed) return;
  const { tip, entries, items } = missed;
  const landing = { point: { commit: tip, key: await keyOf(writer, tip) }, entries, items };
  recorder.inform(`${GREEN_BRANCH} holds work that the journal had missed`);
  recorder.record({ type: 'landed', landing });
}
