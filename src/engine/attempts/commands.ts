import type { Check } from '../../checks/check.js';
import { failedTests, gateFailure } from '../../checks/gates/failure.js';
import { runAndRead } from '../../checks/gates/run-and-read.js';
import type { AssignedAttempt } from '../../core/attempts/assignment.js';
import { cancelledOutcome } from '../../core/attempts/judge.js';
import type { Outcome } from '../../core/attempts/outcome.js';
import type { Attempt } from '../../core/attempts/state.js';
import type { AttemptContext } from '../context.js';
import { hangLimitOf } from '../gates/hang-limits.js';
import type { CheckOutWork } from '../worktrees/provisioner.js';

/** Undefined if the item has no check of its own, or passes it. */
export async function verify(
  context: AttemptContext,
  attempt: Attempt,
  run: string | undefined,
  checkOutWork: CheckOutWork,
): Promise<Outcome | undefined> {
  return run === undefined
    ? undefined
    : runOn(context, attempt, { title: 'verify', run, slot: 'test' }, checkOutWork);
}

/** Like a gate, the precheck is blamed on the work only if it fails there, passes without it, and fails there again. */
export async function precheck(
  context: AttemptContext,
  { attempt }: AssignedAttempt,
  checkOutWork: CheckOutWork,
): Promise<Outcome | undefined> {
  const run = context.settings.precheck;
  if (run === undefined || !attempt.work) return undefined;
  const check = (checkOut: CheckOutWork): Promise<Outcome | undefined> =>
    runOn(context, attempt, { title: 'precheck', run, slot: 'build' }, checkOut);

  const first = await check(checkOutWork);
  if (first?.kind !== 'failed' || !first.inCheck) return first;
  const control = await check(() => checkOutWork({ withoutWork: true }));
  if (control === undefined) return check(checkOutWork);
  if (control.kind !== 'failed' || !control.inCheck) return control;
  context.recorder.warn(
    `the precheck fails without ${attempt.item}'s work too, so that is left to the gates`,
  );
  return undefined;
}

async function runOn(
  context: AttemptContext,
  attempt: Attempt,
  check: Omit<Check, 'timeoutMs'>,
  checkOut: CheckOutWork,
): Promise<Outcome | undefined> {
  const prepared = await checkOut();
  if (!prepared.ok) return prepared.error;
  const { settings, paths, activity, resultsReader } = context;
  const { gateTimeMs, attemptTimeMs } = settings.limits;
  activity.set(attempt.id, `${check.title}: ${check.run}`);
  const { result, results } = await runAndRead(
    prepared.value.sandbox,
    { ...check, timeoutMs: Math.min(gateTimeMs, attemptTimeMs), hang: hangLimitOf(context) },
    { reader: resultsReader, scratch: paths.scratch },
  );
  if (result.verdict === 'cancelled') return cancelledOutcome(attempt);
  if (result.verdict === 'passed') return undefined;
  const { reason, evidence } = gateFailure(check.title, result.failure, failedTests(results), false);
  return { kind: 'failed', reason, evidence, inCheck: true };
}
