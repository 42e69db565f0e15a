import type { z } from 'zod';
import { err, ok, type Result } from '../../base/result.js';
import { oneLine } from '../../base/text.js';
import { BadAnswer } from '../../core/agents/bad-answer.js';
import { failedBeforeWork } from '../../core/agents/blame.js';
import type { AgentFault } from '../../core/agents/fault.js';
import type { Unsuccessful } from '../../core/attempts/outcome.js';
import { type AgentQuestion, askAgent } from './ask-agent.js';
import type { AgentContext } from './context.js';
import { judgeEnding } from './judge-exit.js';

const TRIES = 3;

export interface ValidatedQuestion<Value> extends Omit<AgentQuestion, 'prompt'> {
  schema: z.ZodType;
  /** `rejection` says why the last answer was refused. */
  prompt(rejection: string | undefined, overrides: string, hiddenPaths: string[]): string;
  /** Throws a BadAnswer to have the agent asked again. */
  take(answer: unknown): Value | Promise<Value>;
  /** Throws away what the last try left in the worktree. */
  reset?(): Promise<unknown>;
}

/** Asks, each time in a fresh context, until an answer can be used. An outcome says why none could. */
export async function askUntilValid<Value>(
  context: AgentContext,
  { take, reset, ...question }: ValidatedQuestion<Value>,
): Promise<Result<Value, Unsuccessful>> {
  let rejection: string | undefined;
  let fault: AgentFault | undefined;
  for (let tries = 0; tries < TRIES; tries++) {
    if (tries > 0) await reset?.();
    const reply = await askAgent(context, { ...question, prompt: question.prompt.bind(null, rejection) });
    fault = reply.fault?.kind === 'no-result' ? reply.fault : undefined;
    const failure = judgeEnding(reply, reply.evidence);
    if (failure && (failure.kind !== 'failed' || reply.exit.how !== 'exited')) return err(failure);
    // An agent that still fails before it does anything has not given a bad answer, but none.
    if (failure && failedBeforeWork(failure) && tries === TRIES - 1) return err(failure);
    try {
      if (failure) throw new BadAnswer(failure.reason);
      return ok(await take(reply.answer));
    } catch (error) {
      if (!(error instanceof BadAnswer)) throw error;
      rejection = error.message;
      question.sandbox.log(`Its answer is refused: ${rejection}\n`);
    }
  }
  return err({
    kind: 'failed',
    reason: `the ${question.role} gave no usable answer in ${TRIES} tries: ${oneLine(rejection ?? '', 400)}`,
    evidence: fault?.output,
    fault,
  });
}
