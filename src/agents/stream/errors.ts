import { oneLine } from '../../base/text.js';
import type { AgentError } from '../types.js';

/** How messages name a CLI, and what the user does about its failures. */
export interface Wording {
  name: string;
  signIn: string;
  pay: string;
  permit: string;
}

type ErrorKind = Exclude<AgentError['kind'], 'missing'>;

/** The first that matches decides: a spent quota comes with the same status as a busy service. */
const ERROR_PATTERNS: [ErrorKind, RegExp][] = [
  // OpenCode's workers share one database, and two that start together can collide on it.
  ['overloaded', /database is locked/],
  ['auth', /\b(?:status:? |HTTP )401\b|unauthori[sz]ed|unauthenticated|invalid authentication/i],
  [
    'auth',
    /API key (?:not valid|expired|is missing)|(?:invalid|incorrect) (?:x-)?api.key|(?:log|sign) in again/i,
  ],
  ['usage-limit', /usage limit|daily quota|quota will reset/i],
  ['billing', /\b(?:status:? |HTTP )402\b|requires billing|spend(?:ing)? cap|credit balance|out of credits/i],
  ['billing', /insufficient.(?:quota|credits|balance|funds)/i],
  ['overflow', /context (?:window|length)|prompt is too long|input token count.*exceeds/i],
  [
    'overloaded',
    /\b(?:status:? |HTTP )(?:429|5\d\d)\b|overloaded|capacity|high demand|rate.limit|unavailable/i,
  ],
  [
    'overloaded',
    /disconnected|fetch failed|connection (?:failed|refused|reset)|(?:cannot|unable to) connect|timed out/i,
  ],
];

/** For the CLIs whose errors are prose. It must be given their error events only, never a tool's output. */
export function errorKindOf(error: string): ErrorKind {
  return ERROR_PATTERNS.find(([, pattern]) => pattern.test(error))?.[0] ?? 'other';
}

export function agentErrorOf(
  wording: Wording,
  kind: ErrorKind,
  error: string,
  resetsAt?: number,
): AgentError {
  const { name } = wording;
  const detail = oneLine(error, 300);
  const messages: Record<ErrorKind, string> = {
    auth: `${name} could not sign in (${detail}). ${wording.signIn}`,
    billing: `${name}'s account can't be billed (${detail}). ${wording.pay}`,
    'usage-limit': `${name} reached its usage limit (${detail}).`,
    overloaded: `${name}'s service is busy or out of reach (${detail}).`,
    overflow: `${name} ran out of context (${detail}). Split the item.`,
    denied: `${name} was denied permission for ${detail}. ${wording.permit}`,
    other: `${name} failed: ${detail}`,
  };
  return { kind, message: messages[kind], ...(kind === 'usage-limit' && resetsAt && { resetsAt }) };
}
