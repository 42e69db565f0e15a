import { RequestError } from '@agentclientprotocol/sdk';
import { expect, test } from 'vitest';
import { responseError } from '../../../src/agents/acp/errors.js';
import { turnSchema } from '../../../src/agents/acp/messages.js';
import { isAllowed, optionFor } from '../../../src/agents/acp/permissions.js';
import { AcpStream } from '../../../src/agents/acp/stream.js';
import { totalUsage } from '../harness.js';

const PRICES = { input: 1, output: 2, cached: 0 };
const say = (text: string, more = {}) => ({
  sessionUpdate: 'agent_message_chunk',
  content: { text },
  ...more,
});
const call = (fields: object) => ({ sessionUpdate: 'tool_call', toolCallId: 'a', ...fields });
const change = (fields: object) => ({ ...call(fields), sessionUpdate: 'tool_call_update' });
const cost = (amount: number, currency = 'USD') => ({
  sessionUpdate: 'usage_update',
  used: 1000,
  cost: { amount, currency },
});

function turnOf(updates: object[], end: object = {}, prices?) {
  const stream = new AcpStream({ role: 'worker', limits: { commandMs: 60_000 } }, prices);
  stream.beginTurn();
  const events = updates.flatMap((update) => [
    ...stream.update({ update }, 'the line'),
    ...stream.usage(false),
  ]);
  const turn = turnSchema.parse({ stopReason: 'end_turn', ...end });
  events.push(...stream.endTurn(turn), ...stream.conclude(turn.stopReason));
  expect(stream.usage(false)).toEqual([]);
  events.push(...stream.usage(true));
  return { events, usage: totalUsage(events), ...stream.finish({ how: 'exited', code: 0, slotWaitMs: 0 }) };
}

test('a call is reported once its input is whole, and ends once', () => {
  const { events, answer } = turnOf([
    say('Let me '),
    say('look.'),
    call({ kind: 'execute', title: 'bash', rawInput: { cwd: '/w' } }),
    change({ status: 'in_progress', title: null, rawInput: { command: 'npm test', timeout: 120 } }),
    change({ status: 'completed', title: 'Tested', rawOutput: 'ok', content: 'not a list' }),
    change({ title: 'After the end' }),
    { sessionUpdate: 'from_the_future' },
    { sessionUpdate: 'tool_call' },
    say('{"outcome":'),
    say(' "done"}'),
  ]);
  expect(events.slice(0, 5)).toEqual([
    { type: 'text', text: 'Let me look.' },
    { type: 'tool-call', id: 'a', name: 'execute', input: 'npm test' },
    { type: 'tool-result', id: 'a', output: 'ok', failed: false },
    { type: 'skipped', line: 'the line' },
    { type: 'text', text: '{"outcome": "done"}' },
  ]);
  expect(answer).toEqual({ outcome: 'done' });
});

test('input that comes late is reported before the result, so that different calls are no loop', () => {
  const { events } = turnOf([
    call({ kind: 'read', title: 'Read' }),
    change({ status: 'completed', locations: [{ path: 'a.ts', line: 200 }] }),
  ]);
  expect(events.slice(0, 3).map((event) => event.input ?? event.type)).toEqual([
    'Read',
    'Read a.ts:200',
    'tool-result',
  ]);
});

test.each([
  ['the cache inside the input', { inputTokens: 1100, outputTokens: 7, totalTokens: 1107 }],
  ['everything apart', { inputTokens: 1000, outputTokens: 7, totalTokens: 1110 }],
  ['thoughts inside the output', { inputTokens: 1000, outputTokens: 10, totalTokens: 1110 }],
  ['cache writes apart', { inputTokens: 950, cachedWriteTokens: 50, outputTokens: 7, totalTokens: 1110 }],
])('tokens are counted once with %s', (_, tokens) => {
  const { usage, warnings } = turnOf(
    [],
    { usage: { cachedReadTokens: 100, thoughtTokens: 3, ...tokens } },
    PRICES,
  );
  expect(usage).toEqual({
    inputTokens: 1000,
    outputTokens: 10,
    cachedTokens: 100,
    costUsd: 0.00102,
    estimated: true,
  });
  expect(warnings).toEqual([]);
});

test("the agent's own cost is cumulative, and replaces an estimate", () => {
  const usage = { inputTokens: 5000, outputTokens: 10, totalTokens: 5010 };
  const turn = turnOf([say('', { _meta: { usage } }), cost(0.25), cost(0.75)], { usage }, PRICES);
  expect(turn.usage).toMatchObject({ inputTokens: 5000, costUsd: expect.closeTo(0.75) });
});

const TOKENS = { usage: { inputTokens: 990, outputTokens: 10, totalTokens: 1000 } };

test.each([
  [[say('Done')], {}, /no tokens and no cost, so its bill is unknown/],
  [[cost(3, 'credits')], TOKENS, /no cost in US dollars and has no `prices`/],
  [[cost(0)], TOKENS, /its cost is unknown/],
  [[cost(1)], {}, /a cost but no tokens/],
  [[call({ status: 'completed' }), cost(1)], TOKENS, /only its last request's tokens/],
  [[say('Half')], { stopReason: 'cancelled' }, /a turn that was cut short/],
])('a gap in the bill is named: %#', (updates, end, warning) => {
  expect(turnOf(updates, end).warnings).toEqual([expect.stringMatching(warning)]);
});

test.each([
  ['max_tokens', 'overflow'],
  ['max_turn_requests', 'other'],
  ['refusal', 'other'],
  ['cancelled', 'other'],
])('a turn that stops with %s is no success', (stopReason, kind) => {
  expect(turnOf([say('{"outcome": "done"}')], { stopReason })).toMatchObject({
    error: { kind },
    message: '',
  });
});

test.each([
  [-32000, 'Authentication required', undefined, 'auth'],
  [-32000, 'You have hit your usage limit', undefined, 'usage-limit'],
  [-32603, 'Internal error', { details: '402 Pay first' }, 'billing'],
  [-32603, 'Internal error: Incorrect API key provided.', { service: 'session' }, 'auth'],
  [429, 'Try again later.', undefined, 'overloaded'],
  [-32603, 'Internal error', null, 'other'],
])('the error %d "%s" is classified', (code, message, data, kind) => {
  expect(responseError(new RequestError(code, message, data), { protocolVersion: 1 }).kind).toBe(kind);
});

test.each([
  ['worker', 'execute', '/etc', true],
  ['worker', 'read', '/etc/hosts', true],
  ['worker', 'edit', '../beside.ts', true],
  ['worker', 'edit', '../../outside.ts', false],
  ['resolver', 'delete', '/work-tree-2/a', false],
  ['reviewer', 'search', '.', true],
  ['reviewer', 'edit', 'a.ts', false],
  ['scheduler', 'execute', '.', false],
  ['critic', undefined, '.', false],
])('may the %s %s %s: %s', (role, kind, path, expected) => {
  const site = { role, cwd: '/work-tree/app', top: '/work-tree' };
  expect(isAllowed({ toolCallId: 'a', kind, locations: [{ path }] }, site)).toBe(expected);
});

test('a lasting yes is the last resort, and a lasting no is never given', () => {
  const options = ['allow_always', 'reject_always'].map((kind) => ({ optionId: kind, kind }));
  expect(optionFor(options, true)).toEqual({ optionId: 'allow_always', isGranted: true });
  expect(optionFor(options, false)).toEqual({ optionId: undefined, isGranted: false });
});
