import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { billingOf, requireAgent } from '../../src/agents/probe.js';
import { UserError } from '../../src/base/user-error.js';
import { scratchFolder } from './harness.js';

const claude = { use: 'claude' as const, args: [], env: {} };

test('needs an executable file on the PATH', () => {
  const PATH = scratchFolder();
  writeFileSync(join(PATH, 'claude'), '');
  expect(() => requireAgent(claude, { PATH })).toThrow(UserError);
  chmodSync(join(PATH, 'claude'), 0o755);
  expect(() => requireAgent(claude, { PATH })).not.toThrow();
  expect(() => requireAgent({ ...claude, env: { PATH } }, {})).not.toThrow();
});

test.each([
  [{}, false, 'your Claude Code login'],
  [{ ANTHROPIC_API_KEY: '', CLAUDE_CODE_USE_VERTEX: '0' }, false, 'your Claude Code login'],
  [{ ANTHROPIC_API_KEY: 'dummy-key' }, true, 'the API key in ANTHROPIC_API_KEY'],
  [{ CLAUDE_CODE_USE_BEDROCK: '1' }, true, 'Amazon Bedrock (CLAUDE_CODE_USE_BEDROCK is set)'],
])('the billing of Claude with %j', (env, metered, description) => {
  expect(billingOf(claude, env)).toEqual({ metered, description });
  expect(billingOf({ ...claude, env }, {})).toEqual({ metered, description });
});

test('a command is metered', () => {
  expect(billingOf({ command: 'true', env: {} }, {}).metered).toBe(true);
});
