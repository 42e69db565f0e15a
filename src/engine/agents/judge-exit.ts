import { z } from 'zod';
import type { AgentError, AgentResult } from '../../agents/types.js';
import { oneLine } from '../../base/text.js';
import { describeEnding } from '../../checks/check.js';
import type { Claim } from '../../core/attempts/events.js';
import type { Outcome } from '../../core/attempts/outcome.js';
import type { Attempt } from '../../core/attempts/state.js';
import { tidyWorkerAnswer, workerAnswerSchema } from '../../core/attempts/worker-answer.js';

const MAX_NOTE_CHARACTERS = 2000;

/** How an agent's end settles its attempt, or its claim where it finished of its own accord. */
export function judgeExit(attempt: Attempt, result: AgentResult, evidence: () => string): Outcome | Claim {
  if (result.exit.how === 'aborted' && attempt.cancelled) return cancelledOutcome(attempt);
  return judgeEnding(result, evidence) ?? claimOf(result);
}

/** Undefined for an agent that finished of its own accord. */
export function judgeEnding({ exit, trouble }: AgentResult, evidence: () => string): Outcome | undefined {
  if (trouble && trouble.kind !== 'denied') return outcomeOfError(trouble);
  if (exit.how === 'aborted') return { kind: 'interrupted', reason: 'the supervisor stopped' };
  // An agent that gave its result and then hung has still finished.
  const hasFinished =
    exit.how === 'exited' ? exit.code === 0 : exit.how === 'stopped' && exit.stop.kind === 'after-result';
  if (hasFinished) return undefined;
  const kind = exit.how === 'signalled' ? 'signalled' : 'failed';
  return { kind, reason: `the agent ${describeEnding(exit)}`, evidence: evidence() };
}

/** What a claim comes to, given what the attempt really changed. `done` and `no-change` still face the checks. */
export function judgeClaim({ answer, denied }: Claim, hasChanges: boolean): Outcome {
  const note = oneLine(answer.note ?? '', MAX_NOTE_CHARACTERS);
  if (answer.outcome === 'question')
    return { kind: 'question', reason: note || 'it asked, but gave no question' };
  if (answer.outcome === 'blocked') {
    return { kind: 'blocked', reason: note ? `blocked: ${note}` : 'blocked', after: answer.after ?? [] };
  }
  if (hasChanges) return { kind: 'done' };
  if (denied !== undefined) return { kind: 'failed', reason: denied };
  if (answer.outcome === 'no-change') return { kind: 'no-change' };
  return { kind: 'failed', reason: 'the agent changed nothing, and did not declare "no-change"' };
}

/** For an attempt whose agent had not finished when the supervisor died. A verdict on record still stands. */
export function judgeCrash(attempt: Attempt): Outcome {
  const { stop } = attempt;
  if (stop && stop.kind !== 'after-result') {
    return { kind: 'failed', reason: `the agent ${describeEnding({ how: 'stopped', stop })}` };
  }
  if (attempt.cancelled) return cancelledOutcome(attempt);
  return { kind: 'interrupted', reason: 'the supervisor died while it ran' };
}

export function cancelledOutcome({ cancelled: cancelledOutcome }: Attempt): Outcome {
  const reason = cancelledOutcome?.reason ?? 'the supervisor stopped';
  return { kind: cancelledOutcome?.charged ? 'failed' : 'interrupted', reason };
}

function outcomeOfError({ kind, message, resetsAt }: AgentError): Outcome {
  if (kind === 'missing' || kind === 'auth' || kind === 'billing')
    return { kind: 'unusable', reason: message };
  if (kind === 'usage-limit') return { kind: 'unavailable', reason: message, isUsageLimit: true };
  if (kind === 'overloaded')
    return { kind: 'unavailable', reason: message, until: resetsAt, jitter: Math.random() };
  return { kind: 'failed', reason: message, isTooBig: kind === 'overflow' };
}

function claimOf({ answer: given, message, trouble }: AgentResult): Outcome | Claim {
  const fields = tidyWorkerAnswer(given ?? {});
  const parsed = workerAnswerSchema.safeParse(fields);
  const claim = {
    answer: parsed.data ?? {},
    message: message.slice(0, 2 * MAX_NOTE_CHARACTERS),
    denied: trouble?.message,
  };
  // Without an outcome it was some other JSON in the output, not an answer.
  if (parsed.success || !('outcome' in fields)) return claim;
  return {
    kind: 'failed',
    reason: "the agent's answer is not valid",
    evidence: z.prettifyError(parsed.error),
  };
}
