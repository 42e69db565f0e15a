import { listOf } from '../../base/text.js';
import type { AssignedAttempt } from '../../core/attempts/assignment.js';
import type { Claim } from '../../core/attempts/events.js';
import { describeFinding } from '../../core/attempts/findings.js';
import { judgeClaim } from '../../core/attempts/judge.js';
import type { Outcome } from '../../core/attempts/outcome.js';
import { findLeftoverMarkers } from '../../git/conflicted-merge.js';
import type { AttemptContext } from '../context.js';
import type { CheckOutWork } from '../worktrees/provisioner.js';
import { auditAttempt } from './audit.js';
import { precheck, verify } from './commands.js';
import { review } from './review.js';

/** An attempt whose agent has finished, and whose work is saved. */
export interface FinishedAttempt extends AssignedAttempt {
  claim: Claim;
}

/** What an agent's claim comes to after our own checks, the cheapest first. */
export async function checkAttempt(
  context: AttemptContext,
  finished: FinishedAttempt,
  checkOutWork: CheckOutWork,
): Promise<Outcome> {
  const { attempt, assignment, claim } = finished;
  const outcome = judgeClaim(claim, attempt.work !== undefined);
  const [leftOut] = attempt.findings ?? [];
  if (outcome.kind === 'failed' && leftOut && !attempt.work)
    return { kind: 'failed', reason: `nothing that the agent changed can land: ${describeFinding(leftOut)}` };
  if (outcome.kind !== 'done' && outcome.kind !== 'no-change') return outcome;

  const { item } = assignment;
  // The user's resolution is not audited or reviewed again: the work in it already was.
  const isManual = attempt.kind === 'check';
  const refusal =
    (await checkMarkers(context, finished)) ?? (isManual ? undefined : await auditAttempt(context, finished));
  if (refusal) return refusal;

  const isReviewed = !isManual && context.settings.juries.reviewer.length > 0;
  return (
    (await precheck(context, finished, checkOutWork)) ??
    (await verify(context, attempt, item.verify, checkOutWork)) ??
    (isReviewed ? await review(context, attempt, assignment, checkOutWork) : undefined) ??
    outcome
  );
}

async function checkMarkers(
  { repository }: AttemptContext,
  { attempt, assignment: { conflicted } }: AssignedAttempt,
): Promise<Outcome | undefined> {
  if (conflicted === undefined || !attempt.work) return undefined;
  const commits = { ours: attempt.base, theirs: conflicted, resolved: attempt.work.commit };
  const markers = await findLeftoverMarkers(repository.git, commits);
  return markers.length > 0
    ? { kind: 'failed', reason: `a conflict marker is left at ${listOf(markers)}` }
    : undefined;
}
