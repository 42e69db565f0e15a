import { expect, test } from 'vitest';
import { agentErrorIn } from '../../../src/agents/codex/errors.js';

test.each([
  ['Upgrade to Pro, or try again at 10:50 PM.', new Date(2030, 0, 15, 22, 51)],
  ['Try again at Feb 2nd, 2030 12:05 AM.', new Date(2030, 1, 2, 0, 6)],
  ['Try again in 5 days 2 hours.', new Date(2030, 0, 20, 11, 0)],
  ['Try again later.', undefined],
])('a usage limit that says %j', (advice, resetsAt) => {
  const agentError = agentErrorIn(`You’ve hit your usage limit. ${advice}`, new Date(2030, 0, 15, 9, 0));
  expect([agentError.kind, agentError.resetsAt]).toEqual(['usage-limit', resetsAt?.getTime()]);
});

test.each([
  ['Missing environment variable: `OPENAI_API_KEY`.', 'auth'],
  ['Your access token could not be refreshed. Please log out and sign in again.', 'auth'],
  ['Your workspace is out of credits. Add credits to continue.', 'billing'],
  ['exceeded retry limit, last status: 429 Too Many Requests', 'overloaded'],
  ['unexpected status 404 Not Found: no such model, url: http://127.0.0.1:401/v1', 'other'],
])('%j is %s', (error, kind) => expect(agentErrorIn(error).kind).toBe(kind));
