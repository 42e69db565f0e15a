import { z } from 'zod';
import type { AgentError, AgentResult } from '../../agents/types.js';
import { err, ok, type Result } from '../../base/result.js';
import { describeEnding } from '../../checks/check.js';
import type { AgentFault } from '../../core/agents/fault.js';
import type { Claim } from '../../core/attempts/events.js';
import { cancelledOutcome, MAX_NOTE_CHARACTERS } from '../../core/attempts/judge.js';
import type { Unsuccessful } from '../../core/attempts/outcome.js';
import type { Attempt } from '../../core/attempts/state.js';
import { tidyWorkerAnswer, workerAnswerSchema } from '../../core/attempts/worker-answer.js';
import { hasFinished } from './fault.js';

type Ending = AgentResult & { fault?: AgentFault; hasMissedNote?: boolean };

/** The claim of an agent that finished by itself, or else the unsuccessful outcome of its attempt. */
export function judgeExit(
  attempt: Attempt,
  result: Ending,
  evidence: () => string,
): Result<Claim, Unsuccessful> {
  if (result.exit.how === 'aborted' && attempt.cancelled) return err(cancelledOutcome(attempt));
  const failure = judgeEnding(result, evidence);
  if (failure) return err(failure);
  return result.hasMissedNote
    ? err({
        kind: 'interrupted',
        reason: 'it finished before your note reached it, so it goes on with the note',
      })
    : claimOf(result);
}

/** Undefined for an agent that finished of its own accord. */
export function judgeEnding(
  { exit, error, fault }: Ending,
  evidence: () => string,
): Unsuccessful | undefined {
  if (error && error.kind !== 'denied') return outcomeOfError(error, fault);
  if (exit.how === 'aborted') return { kind: 'interrupted', reason: 'the supervisor stopped' };
  if (hasFinished(exit)) return undefined;
  const failure = { reason: `the agent ${describeEnding(exit)}`, evidence: evidence() };
  return exit.how === 'signalled' ? { kind: 'signalled', ...failure } : { kind: 'failed', ...failure, fault };
}

function outcomeOfError(
  { kind, message, resetsAt }: AgentError,
  fault: AgentFault | undefined,
): Unsuccessful {
  if (kind === 'missing' || kind === 'auth' || kind === 'billing')
    return { kind: 'unusable', reason: message, fault };
  if (kind === 'usage-limit') return { kind: 'unavailable', reason: message, isUsageLimit: true };
  if (kind === 'overloaded')
    return { kind: 'unavailable', reason: message, until: resetsAt, jitter: Math.random() };
  return { kind: 'failed', reason: message, isTooBig: kind === 'overflow', fault };
}

function claimOf({ answer: given, message, error, fault }: Ending): Result<Claim, Unsuccessful> {
  const fields = tidyWorkerAnswer(given ?? {});
  const parsed = workerAnswerSchema.safeParse(fields);
  const claim = {
    answer: parsed.data ?? {},
    message: message.slice(0, 2 * MAX_NOTE_CHARACTERS),
    denied: error?.message,
    fault,
  };
  // An object without `outcome` is some other JSON in the output, and not an invalid answer.
  if (parsed.success || !('outcome' in fields)) return ok(claim);
  return err({
    kind: 'failed',
    reason: "the agent's answer is not valid",
    evidence: z.prettifyError(parsed.error),
  });
}
