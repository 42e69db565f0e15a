import { chmodSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ADAPTERS } from '../../src/agents/adapters.js';
import { billingOf, requireAgent } from '../../src/agents/probe.js';
import { UserError } from '../../src/base/user-error.js';
import { AGENT_NAMES } from '../../src/core/agents/agent-spec.js';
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

test.each(AGENT_NAMES)('doctor knows exactly the long flags that %s may be given', (use) => {
  const [folder, above] = [scratchFolder(), scratchFolder()];
  const checkout = join(above, 'project');
  mkdirSync(checkout);
  const project = { mcpServers: { own: {} }, disabledMcpServers: ['off'] };
  writeFileSync(join(folder, '.claude.json'), JSON.stringify({ projects: { [checkout]: project } }));
  writeFileSync(join(above, 'CLAUDE.md'), 'Mine');
  const request = {
    cwd: folder,
    scratch: folder,
    checkouts: [checkout],
    env: { HOME: folder, TMPDIR: folder },
    prompt: 'See @a',

    schema: { type: 'object', properties: {} },
    limits: { timeMs: 1000, costUsd: 1 },
  };
  const passed = ['worker', 'reviewer']
    .flatMap(
      (role) => ADAPTERS[use].start({ use, model: 'm', args: [], env: {} }, { ...request, role }).command,
    )
    .flatMap((word) => /^--[\w-]+/.exec(word) ?? []);

  expect(new Set(passed)).toEqual(new Set(ADAPTERS[use].flags));
});
