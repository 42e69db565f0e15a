import { oneLine } from '../../base/text.js';
import type { Claim } from './events.js';
import type { Outcome, Unsuccessful } from './outcome.js';
import type { Attempt } from './state.js';
import { describeStop } from './stop-reason.js';

export const MAX_NOTE_CHARACTERS = 2000;

/** What a claim comes to, given what the attempt really changed. `done` and `no-change` still face the checks. */
export function judgeClaim({ answer, denied, fault }: Claim, hasChanges: boolean): Outcome {
  const note = oneLine(answer.note ?? '', MAX_NOTE_CHARACTERS);
  if (answer.outcome === 'question')
    return { kind: 'question', reason: note || 'it asked, but gave no question' };
  if (answer.outcome === 'blocked') {
    return { kind: 'blocked', reason: note ? `blocked: ${note}` : 'blocked', after: answer.after ?? [] };
  }
  if (hasChanges) return { kind: 'done' };
  if (denied !== undefined) return { kind: 'failed', reason: denied };
  if (answer.outcome === 'no-change') return { kind: 'no-change' };
  return { kind: 'failed', reason: 'the agent changed nothing, and did not declare "no-change"', fault };
}

/** For an attempt whose agent had not finished when the supervisor died. A verdict on record still stands. */
export function judgeCrash(attempt: Attempt): Unsuccessful {
  const { stop } = attempt;
  if (stop && stop.kind !== 'after-result') {
    return { kind: 'failed', reason: `the agent ${describeStop(stop)}` };
  }
  if (attempt.cancelled) return cancelledOutcome(attempt);
  return { kind: 'interrupted', reason: 'the supervisor died while it ran' };
}

export function cancelledOutcome({ cancelled: cancelledOutcome }: Attempt): Unsuccessful {
  const reason = cancelledOutcome?.reason ?? 'the supervisor stopped';
  return { kind: cancelledOutcome?.charged ? 'failed' : 'interrupted', reason };
}
