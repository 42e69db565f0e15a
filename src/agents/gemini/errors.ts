import { agentErrorOf, errorKindOf, type Wording } from '../stream/errors.js';
import type { AgentError } from '../types.js';

/** Gemini CLI waits out a shorter delay itself, so only a longer one counts as a usage limit. */
const LONG_WAIT_MS = 5 * 60_000;

export const WORDING: Wording = {
  name: 'Gemini CLI',
  signIn: 'Run `gemini` and log in, or correct GEMINI_API_KEY.',
  pay: 'Turn on billing for the key, or raise its cap.',
  permit: 'Look for a "deny" rule in its policies, or a path outside the worktree.',
};

export function agentErrorIn(error: string, now = Date.now()): AgentError {
  const span = /(?:retry (?:after|in)|reset after) (?:(\d+)h)?(?:(\d+)m(?!s))?(?:([\d.]+)s)?/i.exec(error);
  const [hours = 0, minutes = 0, seconds = 0] = span?.slice(1).map((amount) => Number(amount ?? 0)) ?? [];
  const waitMs = Math.round(((hours * 60 + minutes) * 60 + seconds) * 1000);
  if (waitMs > LONG_WAIT_MS) return agentErrorOf(WORDING, 'usage-limit', error, now + waitMs);

  const kind = errorKindOf(error);
  // Gemini CLI omits the status of a 429, so recognise one by the advice that it adds.
  const isRateLimit = kind === 'other' && /try again later|current quota|resource.*exhausted/i.test(error);
  return agentErrorOf(WORDING, isRateLimit ? 'overloaded' : kind, error, waitMs ? now + waitMs : undefined);
}
