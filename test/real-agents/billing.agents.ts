import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { billingOf } from '../../src/agents/probe.js';
import { createProject, planOf } from '../support/project.js';
import { claude } from './clis/claude.js';
import { type Cli, RESETS_AT } from './clis/cli.js';
import { codex } from './clis/codex.js';
import { inOrder, type Script } from './model-server.js';
import { pinned, writeFiles } from './pinned.js';
import { DONE, setUp } from './trial.js';

const specOf = (cli: Cli) => ({ use: cli.name, args: [], env: {} });
const payers = (events) => [...new Set(events.flatMap((event) => event.payer ?? []))];

async function fleet(cli: Cli, script: Script, settings = {}) {
  const { env } = await pinned([cli], script);
  const project = createProject({
    plan: planOf('a', 'b'),
    settings: { agent: cli.name, workers: 1, roles: { scheduler: 'off', reviewer: 'off' }, ...settings },
  });
  Object.assign(project.env, env);
  return project;
}

test("claude's extra usage brings the default limit on cost into force", async () => {
  const headers = {
    'anthropic-ratelimit-unified-status': 'rejected',
    'anthropic-ratelimit-unified-reset': String(RESETS_AT),
    'anthropic-ratelimit-unified-representative-claim': 'five_hour',
    'anthropic-ratelimit-unified-overage-status': 'allowed',
  };
  const script = inOrder({ ...claude.shell('touch $SUPERVISE_ITEM'), headers }, { ...DONE, headers });
  // Prices by which one attempt costs over $100, for a model that Claude has no price for.
  const agent = { use: 'claude', model: 'unknown-model', prices: { input: 50_000, output: 0, cached: 0 } };
  const project = await fleet(claude, script, { agent });

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(4);
  expect(all).toMatch(/while nothing is metered.*to the extra usage of your Claude login.*limit of \$100/s);
  expect(project.events('agent-metered')).toHaveLength(1);
  expect(project.events('attempt-started')).toHaveLength(1);
});

test.each([
  ['a subscription', {}, []],
  [
    'a key in its settings',
    { '.claude/settings.json': { env: { ANTHROPIC_API_KEY: 'dummy-key' } } },
    ['ANTHROPIC_API_KEY'],
  ],
  ['a key helper', { '.claude/settings.json': { apiKeyHelper: 'echo dummy-key' } }, ['apiKeyHelper']],
  ['a stored key', { '.claude.json': { primaryApiKey: 'dummy-key' } }, ['/login managed key']],
])('claude with %s is billed as we say beforehand', async (_, files, sources) => {
  const { env, run } = await setUp(claude, () => DONE);
  if (sources.length > 0) delete env.CLAUDE_CODE_OAUTH_TOKEN;
  writeFiles(
    env.HOME,
    Object.fromEntries(Object.entries(files).map(([path, value]) => [path, JSON.stringify(value)])),
  );

  expect(billingOf(specOf(claude), env).metered).toBe(sources.length > 0);
  expect(payers((await run()).events)).toEqual(sources.map((source) => `the API key from ${source}`));
});

test('codex without prices shows no limit on cost, and warns of one that was asked for', async () => {
  const project = await fleet(codex, inOrder(codex.shell('touch $SUPERVISE_ITEM'), DONE));
  const { exitCode, all } = await project.supervise('--cost', '20');
  expect(exitCode, all).toBe(0);
  expect(all).toContain('200M tokens, no cost limit (codex reports no cost and has no `prices`)');
  expect(all).toContain('your limit on cost cannot bind');
  expect(all).not.toContain('$20');
  expect((await project.supervise('report')).stdout).toContain('codex reports no cost');
});

test("a key that codex's own login stored is metered", async () => {
  const { server, env, root } = await pinned([codex], () => DONE);
  delete env.OPENAI_API_KEY;
  writeFiles(env.HOME, {
    '.codex/config.toml': `openai_base_url = "${server.url}/v1"\ncheck_for_update_on_startup = false\nanalytics.enabled = false\n`,
  });
  expect(billingOf(specOf(codex), env).metered).toBe(false);
  await execa(join(root, 'bin/codex'), ['login', '--with-api-key'], {
    cwd: root,
    env,
    extendEnv: false,
    input: 'dummy-key',
  });
  expect(billingOf(specOf(codex), env)).toEqual({
    metered: true,
    description: 'the API key that Codex is logged in with',
  });
});

test.each([
  [99, []],
  [100, ['the credits of your Codex login']],
])("codex with %i percent of its plan's allowance used is billed to %j", async (percent, expected) => {
  const headers = {
    'x-codex-primary-used-percent': String(percent),
    'x-codex-credits-has-credits': 'true',
    'x-codex-credits-unlimited': 'false',
  };
  const { run } = await setUp(codex, () => ({ ...DONE, headers }));
  expect(payers((await run()).events)).toEqual(expected);
});
