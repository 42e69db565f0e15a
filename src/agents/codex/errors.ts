import { agentErrorOf, errorKindOf, type Wording } from '../stream/errors.js';
import type { AgentError } from '../types.js';

const MINUTE_MS = 60_000;

export const WORDING: Wording = {
  name: 'Codex',
  signIn: 'Run `codex login`, or correct CODEX_API_KEY or the key of your provider.',
  pay: 'Add credit, or unset CODEX_API_KEY to use your login.',
  permit: 'Look for a "forbidden" rule, or open a folder outside the worktree with --add-dir in its "args".',
};

/** Codex gives errors only as text, so they are classified by their wording. */
export function agentErrorIn(error: string, now = new Date()): AgentError {
  if (error.startsWith('Missing environment variable')) return agentErrorOf(WORDING, 'auth', error);
  if (error.startsWith('Quota exceeded')) return agentErrorOf(WORDING, 'billing', error);
  return agentErrorOf(WORDING, errorKindOf(error), error, resetIn(error, now));
}

/** Codex prints the reset in local time, without seconds, and without a date if it is today. */
function resetIn(error: string, now: Date): number | undefined {
  const at = /try again at (?:(\w+ \d+)\w\w(, \d{4}) )?(\d+:\d\d [AP]M)/i.exec(error);
  if (at) {
    const [, day = now.toDateString(), year = '', time] = at;
    return new Date(`${day}${year} ${time}`).getTime() + MINUTE_MS || undefined;
  }
  const span = /try again in (?:(\d+) days? ?)?(?:(\d+) hours? ?)?(?:(\d+) minutes?)?/i.exec(error);
  const [days = 0, hours = 0, minutes = 0] = span?.slice(1).map((amount) => Number(amount ?? 0)) ?? [];
  const waitMs = ((days * 24 + hours) * 60 + minutes) * MINUTE_MS;
  return waitMs > 0 ? now.getTime() + waitMs : undefined;
}
