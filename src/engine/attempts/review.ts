import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type ReviewFacts, reviewerPrompt } from '../../agents/prompts/reviewer.js';
import { oneLine } from '../../base/text.js';
import { parseAnswer } from '../../core/agents/bad-answer.js';
import { failedBeforeWork, hasFault } from '../../core/agents/blame.js';
import { tally, verdictSchema } from '../../core/agents/jury.js';
import type { Assignment } from '../../core/attempts/assignment.js';
import { describeFinding } from '../../core/attempts/findings.js';
import { cancelledOutcome } from '../../core/attempts/judge.js';
import { isRefunded, type Outcome } from '../../core/attempts/outcome.js';
import type { Attempt } from '../../core/attempts/state.js';
import { askUntilValid } from '../agents/ask-until-valid.js';
import type { AgentContext } from '../agents/context.js';
import type { CheckOutWork, PreparedWorktree } from '../worktrees/provisioner.js';
import { reviewDiff } from './review-diff.js';

const MAX_DIFF_BYTES = 100_000;
const MAX_REASON_CHARACTERS = 2000;

/** Asks the jury in turn until a majority is certain. Undefined if it passes the work. */
export async function review(
  context: AgentContext,
  attempt: Attempt,
  assignment: Assignment,
  checkOutWork: CheckOutWork,
): Promise<Outcome | undefined> {
  const { settings, activity } = context;
  const jury = settings.juries.reviewer;
  const objections: string[] = [];
  let unanswered: Pick<Extract<Outcome, { kind: 'failed' }>, 'evidence' | 'fault'> | undefined;
  // No juror sees what the builder, `verify` or another juror left lying about.
  const checkOut = (): ReturnType<CheckOutWork> => checkOutWork({ skipsSetup: true });

  for (const [index, spec] of jury.entries()) {
    activity.set(attempt.id, 'review');
    const checkedOut = await checkOut();
    if (!checkedOut.ok) return checkedOut.error;
    const prepared = checkedOut.value;
    prepared.sandbox.log('Review:\n');
    const prepare = (): Promise<ReviewFacts> => prepareReview(context, attempt, assignment, prepared);
    const facts = await prepare();
    const answer = await askUntilValid(context, {
      ...prepared,
      role: 'reviewer',
      spec,
      attempt: attempt.id,
      schema: verdictSchema,
      reset: () => checkOut().then(prepare),
      prompt: (rejection, ...where) => reviewerPrompt.render({ ...facts, rejection }, ...where),
      take: (given) => parseAnswer(verdictSchema, given),
    });
    if (prepared.sandbox.signal.aborted) return cancelledOutcome(attempt);
    if (!answer.ok && hasFault(answer.error) && answer.error.fault.kind === 'no-result')
      unanswered = { evidence: answer.error.fault.output, fault: answer.error.fault };
    else if (!answer.ok && (isRefunded(answer.error) || failedBeforeWork(answer.error))) return answer.error;
    // A missing or malformed answer is never a pass. If several items meet the same, it is an outage.
    if (!answer.ok) objections.push(answer.error.reason);
    else if (!answer.value.pass) objections.push(oneLine(answer.value.reason, MAX_REASON_CHARACTERS));

    const asked = index + 1;
    const passes = tally({ inFavour: asked - objections.length, asked, jurors: jury.length });
    if (passes) return undefined;
    if (passes === false) break;
  }
  const reasons = [...new Set(objections)];
  return {
    kind: 'failed',
    reason: `the review failed: ${reasons.join(' / ')}`,
    ...(reasons.length === 1 && unanswered),
  };
}

/** A reviewer may have no shell and no access outside the worktree, so a diff that was cut is left there whole. */
async function prepareReview(
  { settings, repository }: AgentContext,
  attempt: Attempt,
  { item, briefing }: Assignment,
  { worktree }: PreparedWorktree,
): Promise<ReviewFacts> {
  const { base, work } = attempt;
  const limits = { maxBytes: MAX_DIFF_BYTES, lockFiles: settings.lockFiles };
  const diff = work && (await reviewDiff(repository.git, base, work.commit, limits));
  // No commit can hold a file that is named after it.
  const diffFile = `supervise-diff-${work?.commit.slice(0, 12)}.txt`;
  if (diff?.whole) writeFileSync(join(worktree.path, diffFile), diff.whole);
  return {
    item,
    specs: existsSync(join(worktree.path, settings.specs)) ? settings.specs : undefined,
    replies: briefing.replies,
    diff: diff?.shown ?? '',
    diffFile: diff?.whole && diffFile,
    checks: [
      'The diff audit refused nothing.',
      item.verify === undefined ? 'The item has no check of its own.' : `\`${item.verify}\` passed.`,
    ],
    doubts: (attempt.doubts ?? []).map(describeFinding),
  };
}
