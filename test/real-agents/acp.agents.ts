import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProject, planOf } from '../support/project.js';
import { gemini } from './clis/gemini.js';
import { opencode } from './clis/opencode.js';
import { qwen } from './clis/qwen.js';
import { pinned } from './pinned.js';

/** Stands for a test run, and notes its slot. */
const NPM = '#!/bin/sh\necho "$SUPERVISE_SLOT" | cut -d: -f1 > slot.txt\n';

/** OpenCode reports a cost only for a model whose context size it knows. */
const CONTEXT_SIZE = {
  provider: { scripted: { models: { model: { limit: { context: 200_000, output: 8000 } } } } },
};

test.each([
  { acp: 'gemini --acp', cli: gemini, isExact: true },
  { acp: 'opencode acp', cli: opencode, isExact: false },
  { acp: 'qwen --acp', cli: qwen, isExact: true },
])('$acp lands a plan, takes a slot, and is billed as far as it tells', async ({ acp, cli, isExact }) => {
  const { server, env, root } = await pinned([cli], ({ tools }) => {
    // OpenCode asks for a title.
    if (tools.length === 0) return { text: 'A title' };
    const { worktree } = project.events('agent-started')[0];
    const replies = [
      cli.shell('npm test'),
      cli.write(join(worktree, 'a.txt'), 'written\n'),
      { text: 'Finished.\n\n{"outcome": "done", "note": "Wrote it"}' },
    ];
    return replies[server.turns.filter((turn) => turn.tools.length > 0).length - 1] ?? replies[2];
  });
  const project = createProject({
    plan: planOf({ id: 'a', title: 'Use @types/node here' }),
    settings: { agent: { acp }, roles: { scheduler: 'off', reviewer: 'off' }, limits: { attempts: 1 } },
  });
  Object.assign(project.env, env, { OPENCODE_CONFIG_CONTENT: JSON.stringify(CONTEXT_SIZE) });
  writeFileSync(join(root, 'bin/npm'), NPM, { mode: 0o755 });

  const { exitCode, all } = await project.supervise();
  const { stdout: log } = await project.supervise('logs', 'a');

  expect([exitCode, project.landed()], all + log).toEqual([0, ['a']]);
  expect([project.read('a.txt'), project.read('slot.txt')]).toEqual(['written\n', 'test\n']);
  expect(JSON.stringify(server.turns.at(-1).body)).toContain('Use @types/node here');
  expect(log).toMatch(/> execute npm test\n[\s\S]*> edit .*a\.txt/);
  expect(project.git('show', '--name-only', '--format=%B')).toMatch(
    new RegExp(`Wrote it\n\nSupervise-Agent: acp ${cli.name}.*\n.*\n+a.txt\nplans/plan.md\nslot.txt$`, 'i'),
  );
  const { usage } = await project.status();
  const warnings = project
    .events('notice')
    .map(({ text }) => text)
    .filter((text) => text.startsWith('The agent'));
  if (isExact) {
    expect(usage).toMatchObject(server.billed);
    expect(warnings).toEqual([expect.stringContaining('its cost is unknown')]);
  } else {
    expect(usage.costUsd).toBeGreaterThan(0);
    expect(warnings).toEqual([expect.stringContaining("only its last request's tokens")]);
  }
});
