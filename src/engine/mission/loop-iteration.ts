import { cleanText } from '../../base/encoding.js';
import type { Claim } from '../../core/attempts/events.js';
import { describeFinding } from '../../core/attempts/findings.js';
import type { Failure, Outcome } from '../../core/attempts/outcome.js';
import type { Attempt } from '../../core/attempts/state.js';
import type { Mission } from '../../core/mission/events.js';
import { isPromised } from '../../core/mission/loop.js';
import type { ItemState } from '../../core/plan/state.js';
import type { State } from '../../core/state.js';
import { askAgent } from '../agents/ask-agent.js';
import { agentFor } from '../agents/choose-agent.js';
import { judgeExit } from '../agents/judge-exit.js';
import type { RunContext } from '../context.js';
import { readIfPresent } from '../storage/files.js';
import type { PreparedWorktree } from '../worktrees/provisioner.js';

/** A command has no final message, so its last lines stand for one. */
const FINAL_LINES = 10;

/** One turn of the classic loop. The prompt is read afresh, as `cat` would, so it can be tuned while the loop runs. */
export async function runLoopIteration(
  context: RunContext,
  { prompt: path, promise }: Extract<Mission, { kind: 'loop' }>,
  { attempt, known: itemState }: { attempt: Attempt; known: ItemState },
  prepared: PreparedWorktree,
): Promise<Outcome | Claim> {
  const bytes = readIfPresent(path);
  if (!bytes) return { kind: 'unusable', reason: `the prompt ${path} is gone` };
  const prompt = cleanText(bytes) + notesForIteration(context.recorder.state, itemState);
  const spec = agentFor(context.settings, itemState.item);
  const reply = await askAgent(context, {
    ...prepared,
    role: 'worker',
    spec,
    prompt: () => prompt,
    attempt: attempt.id,
  });
  const ending = judgeExit(attempt, reply, reply.evidence);
  if ('kind' in ending) return ending;

  const isComplete = isPromised(
    'use' in spec ? reply.message : reply.lastLines(FINAL_LINES),
    promise,
    prompt,
  );
  const { outcome, note } = ending.answer;
  // Only the promise makes an iteration that changed nothing count.
  const answer = {
    note,
    outcome: outcome === 'question' ? outcome : isComplete ? ('no-change' as const) : undefined,
  };
  return { ...ending, answer, isComplete, message: ending.message.replaceAll(promise, '') };
}

/** The prompt is the person's, word for word. Only what the agent could not find out for itself is added. */
function notesForIteration({ line, gates }: State, { attempts, replies }: ItemState): string {
  const last = attempts.at(-2);
  const failed = last?.work && last.outcome?.kind === 'failed' ? last.outcome : undefined;
  const failure: Failure | undefined = last?.refusal ?? failed;
  const unmet = gates.goal?.key === line.key ? gates.goal.failure : undefined;
  const notes = [
    ...(last?.findings ?? []).filter(({ isCertain }) => !isCertain).map(describeFinding),
    ...(failure
      ? [`The last iteration's changes have not landed: ${failure.reason}\n${failure.evidence ?? ''}`]
      : []),
    ...(unmet ? [`The work was called complete, but ${unmet.reason}\n${unmet.evidence ?? ''}`] : []),
    ...replies.map(({ question, answer }) => `You asked: ${question}\nThe answer: ${answer}`),
  ];
  return notes.map((note) => `\n\n---\n${note.trimEnd()}\n`).join('');
}
