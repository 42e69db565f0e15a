import { expect, test } from 'vitest';
import { reportingOf } from '../../src/agents/probe.js';
import { describeLimits } from '../../src/cli/run/banner.js';
import { loadSettings } from '../../src/config/settings.js';
import { limitsInForce } from '../../src/engine/startup/policy.js';
import { scratchFolder } from '../agents/harness.js';

const defaults = () => loadSettings(scratchFolder(), {}, '/');
const prices = { input: 1, output: 1, cached: 1 };

test.each([
  [[{ use: 'claude' }, { use: 'gemini', prices }], '200M tokens, $100'],
  [[{ use: 'codex' }], '200M tokens, no cost limit (codex reports no cost and has no `prices`)'],
  [
    [{ use: 'claude' }, { use: 'gemini' }],
    '200M tokens, $100 (but gemini reports no cost and has no `prices`)',
  ],
  [[{ use: 'opencode' }], '200M tokens, $100 (counts opencode only if it reports cost)'],
  [
    [{ command: 'true' }],
    '200M tokens (counts command only if it reports tokens), $100 (counts command only if it reports cost)',
  ],
])('the limits of %j say what they miss', (specs, expected) => {
  const reporting = specs.map((spec) => ({ agent: spec.use ?? 'command', ...reportingOf(spec) }));
  const text = describeLimits({ limits: limitsInForce(defaults(), true), reporting }, 1);
  expect(text).toBe(`12h, 500 attempts (3 an item), ${expected}`);
});

test('the defaults count from when a subscription turned out to be metered', () => {
  const before = { inputTokens: 7, outputTokens: 2, cachedTokens: 50, costUsd: 161.5 };
  expect(limitsInForce(defaults(), false).costUsd).toBeUndefined();
  expect(limitsInForce(defaults(), false, before)).toMatchObject({ tokens: 200_000_009, costUsd: 261 });
  expect(limitsInForce(defaults(), true, before)).toMatchObject({ costUsd: 100 });
});
