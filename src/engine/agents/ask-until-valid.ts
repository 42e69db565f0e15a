import type { z } from 'zod';
import { oneLine } from '../../base/text.js';
import { BadAnswer } from '../../core/agents/bad-answer.js';
import type { Outcome } from '../../core/attempts/outcome.js';
import type { AgentContext } from '../context.js';
import { type AgentQuestion, askAgent } from './ask-agent.js';
import { judgeEnding } from './judge-exit.js';

const TRIES = 3;

export interface ValidatedQuestion<Result> extends Omit<AgentQuestion, 'prompt'> {
  schema: z.ZodType;
  /** `rejection` says why the last answer was refused. */
  prompt(rejection: string | undefined, overrides: string, hiddenPaths: string[]): string;
  /** Throws a BadAnswer to have the agent asked again. */
  take(answer: unknown): Result | Promise<Result>;
  /** Throws away what the last try left in the worktree. */
  reset?(): Promise<void>;
}

/** Asks, each time in a fresh context, until an answer can be used. An outcome says why none could. */
export async function askUntilValid<Result>(
  context: AgentContext,
  { take, reset, ...question }: ValidatedQuestion<Result>,
): Promise<{ result: Result } | Outcome> {
  let rejection: string | undefined;
  for (let tries = 0; tries < TRIES; tries++) {
    if (tries > 0) await reset?.();
    const reply = await askAgent(context, { ...question, prompt: question.prompt.bind(null, rejection) });
    const failure = judgeEnding(reply, reply.evidence);
    if (failure && (failure.kind !== 'failed' || reply.exit.how !== 'exited')) return failure;
    try {
      if (failure) throw new BadAnswer(failure.reason);
      return { result: await take(reply.answer) };
    } catch (error) {
      if (!(error instanceof BadAnswer)) throw error;
      rejection = error.message;
      question.sandbox.log(`Its answer is refused: ${rejection}\n`);
    }
  }
  return {
    kind: 'failed',
    reason: `the ${question.role} gave no usable answer in ${TRIES} tries: ${oneLine(rejection ?? '', 400)}`,
  };
}
