import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claude } from './clis/claude.js';
import { codex } from './clis/codex.js';
import { gemini } from './clis/gemini.js';
import { opencode } from './clis/opencode.js';
import { inOrder } from './model-server.js';
import { writeFiles } from './pinned.js';
import { DONE, delegating, setUp } from './trial.js';

test.each([
  ['tokens', { tokens: 2500 }],
  ['cost', { costUsd: 0.01 }],
])('claude is stopped at its limit on %s', async (kind, limits) => {
  const { run } = await setUp(claude, ({ index }) => claude.shell(`echo step ${index}`));
  const result = await run({ limits });

  expect(result.exit).toMatchObject({ how: 'stopped', stop: { kind } });
  expect(result.stops).toHaveLength(1);
  expect(result.error).toBeUndefined();
});

test('claude does not wait for an answer to a permission prompt', async () => {
  const { env, run } = await setUp(claude, inOrder(claude.write('a', ''), DONE));
  writeFiles(env.HOME, claude.forbidding('').files);
  const result = await run();

  expect(result.exit, result.log).toMatchObject({ how: 'exited', code: 0 });
  expect(result.events).toContainEqual(expect.objectContaining({ type: 'denial', tool: 'Write' }));
});

test('codex shares no temp folder with other workers, in which its placeholders would come and go', async () => {
  const { server, env, run } = await setUp(
    codex,
    inOrder(codex.shell('mktemp; [ -w /tmp ] || echo /tmp is closed'), DONE),
  );
  await run({ isolation: 'auto' });

  expect(server.turns[1].output).toMatch(/\/supervise-\w+\/tmp\.\w+\n\/tmp is closed/);
  expect(readdirSync(env.TMPDIR)).toEqual([]);
});

test('codex does not retry a lost connection for ever', async () => {
  const { server, run } = await setUp(codex, () => DONE);
  server.close();
  const result = await run();

  expect(result.error?.kind, result.log).toBe('overloaded');
});

test('codex, told to wait for an hour, is taken to be overloaded when it falls silent', async () => {
  const headers = { 'retry-after': '3600' };
  const { run } = await setUp(codex, () => ({
    status: 429,
    error: { message: 'Rate limit reached.' },
    headers,
  }));
  const result = await run({ limits: { silenceMs: 5000 } });

  expect(result.error?.kind, result.log).toBe('overloaded');
});

test('gemini keeps no memory for the next attempt in its worktree', async () => {
  let memory = '';
  const { env, run } = await setUp(gemini, (turn) => inOrder(gemini.write(memory, 'A note\n'), DONE)(turn));
  memory = join(env.HOME, '.gemini/tmp/project/memory/MEMORY.md');
  const result = await run();

  expect(result.log).toContain('Keep no memory');
  expect(existsSync(memory)).toBe(false);
});

test('gemini without a login stops with the remedy', async () => {
  const { env, run } = await setUp(gemini, () => DONE);
  const { GEMINI_API_KEY: _key, ...keyless } = env;
  const result = await run({ env: keyless });

  expect(result.error?.kind, result.log).toBe('auth');
});

test('opencode is cut short when it compacts and overflows again and again', async () => {
  const { run } = await setUp(opencode, ({ tools }) =>
    tools.length > 0 ? opencode.refusals.overflow : { text: 'A summary.' },
  );
  const result = await run();

  expect(result.error?.kind, result.log).toBe('overflow');
  expect(result.exit.how).toBe('aborted');
});

test('opencode finishes after one overflow', async () => {
  const replies = [opencode.shell('true'), opencode.refusals.overflow, { text: 'A summary.' }];
  const { server, run } = await setUp(opencode, () => replies.shift() ?? DONE);
  const result = await run();

  expect(result, result.log).toMatchObject({
    exit: { how: 'exited', code: 0 },
    answer: { outcome: 'done' },
    error: undefined,
  });
  expect(result.usage).toMatchObject(server.billed);
});

test("opencode stays in its worktree, and doesn't wait on a person's rule to ask", async () => {
  const { server, env, root, cwd, run } = await setUp(
    opencode,
    delegating(opencode, [opencode.write('../outside', 'x')], [opencode.shell('touch inside')]),
  );
  const config = JSON.parse(opencode.files(server.url)['.config/opencode/opencode.json']);
  writeFiles(env.HOME, {
    '.config/opencode/opencode.json': JSON.stringify({ ...config, permission: { bash: 'ask' } }),
  });
  const result = await run({ limits: { timeMs: 60_000 } });

  expect(result.answer, result.log).toMatchObject({ outcome: 'done' });
  expect(existsSync(join(cwd, 'inside'))).toBe(true);
  expect(existsSync(join(root, 'outside'))).toBe(false);
});
