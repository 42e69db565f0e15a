import { formatDuration, oneLine } from '../../../base/text.js';
import { askAgent } from '../../../engine/agents/ask-agent.js';
import type { AgentContext } from '../../../engine/agents/context.js';
import { judgeEnding } from '../../../engine/agents/judge-exit.js';
import type { PreparedWorktree } from '../../../engine/worktrees/provisioner.js';
import type { AgentInUse } from './agents.js';
import type { Checkup } from './checkup.js';

const PROMPT = 'This only tests the connection. Use no tool, change nothing, and reply with the word "ok".\n';
const MAX_WORD_LINES = 3;
const TIME_MS = 3 * 60_000;
const VARIABLES = {
  SUPERVISE_ITEM: 'doctor',
  SUPERVISE_ITEM_TITLE: 'Reply with the word ok',
  SUPERVISE_ATTEMPT: '1',
  SUPERVISE_WORKER: '1',
};

/** Launches the agent as a run would, with a prompt that takes one short reply. Only this shows that its login and model work. */
export async function checkLive(
  checkup: Checkup,
  context: AgentContext,
  { sandbox, worktree }: PreparedWorktree,
  { name, spec, roles }: AgentInUse,
): Promise<void> {
  const startedAt = performance.now();
  const reply = await askAgent(context, {
    role: roles[0] ?? 'worker',
    spec,
    prompt: () => PROMPT,
    worktree,
    sandbox: {
      ...sandbox,
      env: { ...sandbox.env, ...VARIABLES },
      limits: { ...sandbox.limits, timeMs: TIME_MS },
    },
  });
  if (sandbox.signal.aborted) return;
  const who = `${name} (${roles.join(', ')})`;
  const failure = judgeEnding(reply, reply.evidence);
  // A command cannot say that it failed other than by its exit code, and many exit 0 over a spent quota.
  const words = reply.lastLines(MAX_WORD_LINES);
  if (
    !failure &&
    'command' in spec &&
    reply.answer === undefined &&
    words !== '' &&
    !/\bok\b/i.test(reply.evidence())
  )
    return checkup.warn(
      'live',
      `${who} did not reply "ok", but: ${oneLine(words)}`,
      'Run it by hand, and see that it reaches its model.',
    );
  if (!failure)
    return checkup.pass('live', `${who} answered in ${formatDuration(performance.now() - startedAt)}`);
  checkup.fail(
    'live',
    `${who}: ${failure.reason}`,
    'Run it by hand with that model, or name another in the settings.',
    reply.error ? '' : reply.lastLines(12),
  );
}
