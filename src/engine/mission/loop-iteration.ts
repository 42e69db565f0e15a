import { cleanText } from '../../base/encoding.js';
import { err, ok, type Result } from '../../base/result.js';
import type { Claim } from '../../core/attempts/events.js';
import type { Unsuccessful } from '../../core/attempts/outcome.js';
import type { Attempt } from '../../core/attempts/state.js';
import type { Mission } from '../../core/mission/events.js';
import { isPromised, iterationClaim, notesForIteration } from '../../core/mission/loop.js';
import type { ItemState } from '../../core/plan/state.js';
import { askAgent } from '../agents/ask-agent.js';
import { agentFor } from '../agents/choose-agent.js';
import { judgeExit } from '../agents/judge-exit.js';
import type { RunContext } from '../context.js';
import { readIfPresent } from '../storage/files.js';
import type { PreparedWorktree } from '../worktrees/provisioner.js';

/** A command has no final message, so its last lines are used instead. */
const FINAL_LINES = 10;

/** The prompt's file is read for each iteration, so the user can edit it while the loop runs. */
export async function runLoopIteration(
  context: RunContext,
  { prompt: path, promise }: Extract<Mission, { kind: 'loop' }>,
  { attempt, itemState }: { attempt: Attempt; itemState: ItemState },
  prepared: PreparedWorktree,
): Promise<Result<Claim, Unsuccessful>> {
  const bytes = readIfPresent(path);
  if (!bytes) return err({ kind: 'unusable', reason: `the prompt ${path} is gone` });
  const prompt = cleanText(bytes) + notesForIteration(context.recorder.state, itemState);
  const known = itemState.replies.length;
  const spec = agentFor(context.settings, itemState.item);
  const reply = await askAgent(context, {
    ...prepared,
    role: 'worker',
    spec,
    prompt: () => prompt,
    attempt: attempt.id,
    laterNotes: () => itemState.replies.slice(known).map(({ answer }) => answer),
  });
  const claim = judgeExit(attempt, reply, reply.evidence);
  if (!claim.ok) return claim;

  const isComplete = isPromised(
    'command' in spec ? reply.lastLines(FINAL_LINES) : reply.message,
    promise,
    prompt,
  );
  return ok(iterationClaim(context.recorder.state, claim.value, isComplete, promise));
}
