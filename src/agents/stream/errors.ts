import { oneLine } from '../../base/text.js';
import type { AgentError } from '../types.js';

/** How messages name a CLI, and what a person does about its failures. */
export interface Wording {
  name: string;
  signIn: string;
  pay: string;
  permit: string;
}

type Kind = Exclude<AgentError['kind'], 'missing'>;

/** The first that matches decides: a spent quota comes with the same status as a busy service. */
const SIGNS: [Kind, RegExp][] = [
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
export function kindOf(error: string): Kind {
  return SIGNS.find(([, sign]) => sign.test(error))?.[0] ?? 'other';
}

export function agentErrorOf(wording: Wording, kind: Kind, error: string, resetsAt?: number): AgentError {
  const { name } = wording;
  const said = oneLine(error, 300);
  const messages: Record<Kind, string> = {
    auth: `${name} could not sign in (${said}). ${wording.signIn}`,
    billing: `${name}'s account can't be billed (${said}). ${wording.pay}`,
    'usage-limit': `${name} reached its usage limit (${said}).`,
    overloaded: `${name}'s service is busy or out of reach (${said}).`,
    overflow: `${name} ran out of context (${said}). Split the item.`,
    denied: `${name} was denied permission for ${said}. ${wording.permit}`,
    other: `${name} failed: ${said}`,
  };
  return { kind, message: messages[kind], ...(kind === 'usage-limit' && resetsAt && { resetsAt }) };
}
