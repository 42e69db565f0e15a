import { agentErrorOf, type Wording } from '../stream/errors.js';
import type { AgentError } from '../types.js';

export const WORDING: Wording = {
  name: 'Claude Code',
  signIn: 'Run `claude` and log in, or correct ANTHROPIC_API_KEY.',
  pay: 'Add credit, or unset ANTHROPIC_API_KEY to use your login.',
  permit: 'Look for a "deny" or "ask" rule in its settings, or a path outside the worktree.',
};

/** What the CLI itself said of a failed request. Never the output of a tool. */
export interface ApiFailure {
  /** Its class of error, such as `rate_limit`. */
  error?: string | null;
  status?: number | null;
  terminalReason?: string | null;
  text: string;
}

export function agentErrorIn({ error, status, terminalReason, text }: ApiFailure): AgentError {
  if (error === 'authentication_failed' || status === 401) return agentErrorOf(WORDING, 'auth', text);
  if (error === 'billing_error' || status === 402) return agentErrorOf(WORDING, 'billing', text);
  if (terminalReason === 'prompt_too_long') return agentErrorOf(WORDING, 'overflow', text);
  const isBusy =
    status === 429 ||
    (status ?? 0) >= 500 ||
    ['rate_limit', 'server_error', 'overloaded'].includes(error ?? '');
  return agentErrorOf(WORDING, isBusy ? 'overloaded' : 'other', text);
}
