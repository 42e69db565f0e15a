import { PROTOCOL_VERSION, RequestError } from '@agentclientprotocol/sdk';
import { z } from 'zod';
import { listOf, oneLine } from '../../base/text.js';
import { agentErrorOf, errorKindOf, type Wording } from '../stream/errors.js';
import type { AgentError } from '../types.js';
import type { Greeting } from './messages.js';
import { ACP_PERMIT } from './traits.js';

const AUTH_REQUIRED = RequestError.authRequired().code;
const CHECK_THE_LINE = 'See that its line starts it in ACP mode, as `gemini --acp` and `opencode acp` do.';

export function wordingOf(greeting: Greeting | undefined): Wording {
  const { agentInfo, authMethods = [] } = greeting ?? {};
  const ways = authMethods.map(({ name, description }) => oneLine(description ?? name, 80));
  return {
    name: oneLine(agentInfo?.title ?? agentInfo?.name ?? '', 60) || 'The ACP agent',
    signIn: `Run it by hand and log in, or give it a key.${ways.length > 0 ? ` It offers: ${listOf(ways, 4)}.` : ''}`,
    pay: 'Add credit to its account, or raise the cap.',
    permit: ACP_PERMIT,
  };
}

/** For a response that is an error, or is not what the protocol says. */
export function responseError(error: RequestError | z.ZodError, greeting: Greeting | undefined): AgentError {
  const detail =
    error instanceof z.ZodError
      ? `its response is not valid ACP: ${z.prettifyError(error)}`
      : detailOf(error);
  const kind = errorKindOf(detail);
  if (kind !== 'other') return agentErrorOf(wordingOf(greeting), kind, detail);
  if (error instanceof RequestError && error.code === AUTH_REQUIRED)
    return agentErrorOf(wordingOf(greeting), 'auth', detail);
  return greeting
    ? agentErrorOf(wordingOf(greeting), kind, detail)
    : noAcpError('refused the first request', detail);
}

/** `what` reads "exited with 1". `output` is the last that it printed. */
export function noAcpError(what: string, output: string): AgentError {
  const kind = errorKindOf(output);
  if (kind !== 'other') return agentErrorOf(wordingOf(undefined), kind, output);
  const words = output === '' ? '' : ` (${oneLine(output, 300)})`;
  return { kind, message: `The agent speaks no ACP: it ${what}${words}. ${CHECK_THE_LINE}` };
}

export function notFoundError(output: string): AgentError {
  const message = `The ACP agent could not be run (${oneLine(output, 300)}). Install it, or correct its line.`;
  return { kind: 'missing', message };
}

export function otherVersionError(greeting: Greeting): AgentError {
  const message = `${wordingOf(greeting).name} speaks version ${greeting.protocolVersion} of ACP, and supervise speaks version ${PROTOCOL_VERSION}. Install a release of it that does too.`;
  return { kind: 'missing', message };
}

/** For a turn that the agent did not finish. */
export function stopError(stopReason: string, wording: Wording): AgentError {
  if (stopReason === 'max_tokens')
    return agentErrorOf(wording, 'overflow', 'it stopped at its limit on tokens');
  const reasons = new Map([
    ['max_turn_requests', 'it stopped at its own limit on requests'],
    ['refusal', 'its model refused to go on'],
    ['cancelled', 'it cancelled its own turn'],
  ]);
  return agentErrorOf(wording, 'other', reasons.get(stopReason) ?? `it stopped with "${stopReason}"`);
}

/** The cause is often only in `data`. Some agents give the model's HTTP status as the code. */
function detailOf({ code, message, data }: RequestError): string {
  const parts: unknown[] = typeof data === 'object' && data !== null ? Object.values(data) : [data];
  const more = parts.flatMap((part) =>
    part === undefined || part === null ? [] : typeof part === 'string' ? part : JSON.stringify(part),
  );
  const status = code >= 400 && code < 600 ? [`status ${code}`] : [];
  return [...status, message, ...more].join(': ').replace(/: ([45]\d\d )/, ': status $1');
}
