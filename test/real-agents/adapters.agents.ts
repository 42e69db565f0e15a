import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { ADAPTERS } from '../../src/agents/adapters.js';
import { countedTokens } from '../../src/core/run/usage.js';
import { RESETS_AT } from './clis/cli.js';
import { inOrder } from './model-server.js';
import { CLIS, writeFiles } from './pinned.js';
import { DONE, delegating, setUp } from './trial.js';

describe.each(CLIS)('$name', (cli) => {
  const write = cli.write('hello.txt', 'héllo\n');

  test('does the work, answers, and reports exactly the tokens that were billed', async () => {
    const { server, env, cwd, run } = await setUp(
      cli,
      inOrder(write, cli.shell('cat hello.txt; exit 3'), DONE),
    );
    const result = await run({ fixture: 'done' });

    expect(result.exit, result.log).toMatchObject({ how: 'exited', code: 0 });
    expect(result.error).toBeUndefined();
    expect(result.answer).toEqual({ outcome: 'done', note: 'Added a greeting' });
    expect(readFileSync(join(cwd, 'hello.txt'), 'utf8')).toBe('héllo\n');
    expect(readdirSync(cwd)).toEqual(['.git', 'hello.txt']);
    expect(server.turns[0].prompt).toContain('Do the item.');
    expect(result.usage).toMatchObject(server.billed);
    expect(result.events.filter(({ type }) => type === 'skipped')).toEqual([]);
    for (const [path, content] of Object.entries(cli.files(server.url)))
      expect(readFileSync(join(env.HOME, path), 'utf8'), 'its settings are untouched').toBe(content);

    const { versionArgs, testedVersion } = ADAPTERS[cli.name];
    expect(spawnSync(cli.name, versionArgs, { env, cwd }).stdout.toString()).toContain(testedVersion);
  });

  test("counts a subagent's tokens once, and its shell has the kill guard", async () => {
    const { server, cwd, run } = await setUp(
      cli,
      // In a shell of its own, since Claude Code wraps the command in a function that then calls it.
      delegating(cli, [], [cli.shell("sh -c 'command -v pkill' > guard")]),
    );
    const result = await run({ fixture: cli.name === 'claude' ? 'subagent' : undefined, isolation: 'auto' });

    expect(result.answer, result.log).toMatchObject({ outcome: 'done' });
    expect(existsSync(join(cwd, 'guard')), result.log).toBe(true);
    expect(readFileSync(join(cwd, 'guard'), 'utf8')).toMatch(/\/shims\/\w+\/pkill/);
    expect(result.usage).toMatchObject(server.billed);
    const calls = result.events.filter((event) => event.type === 'tool-call' && event.subagent);
    expect(calls).toHaveLength(cli.name === 'gemini' ? 0 : 1);
  });

  test.each(Object.keys(cli.refusals))('tells a failure of the kind %s', async (kind) => {
    const { server, run } = await setUp(cli, () => cli.refusals[kind]);
    const { error, log } = await run({ fixture: kind === 'auth' ? 'bad-key' : kind });

    expect(error?.kind, log).toBe(kind);
    expect(server.turns.length).toBeLessThanOrEqual(kind === 'auth' ? 2 : 5);
    if (kind !== 'usage-limit' || cli.name === 'gemini') return;
    expect(error.resetsAt / 1000 - RESETS_AT).toBeGreaterThanOrEqual(-1);
    expect(error.resetsAt / 1000 - RESETS_AT).toBeLessThanOrEqual(60);
  });

  test('names the permission when writes are denied', async () => {
    const denied = cli.write(cli.forbidding('').path, 'héllo\n');
    const { server, env, run } = await setUp(cli, inOrder(denied, DONE));
    writeFiles(env.HOME, cli.forbidding(server.url).files);
    const result = await run({ fixture: 'denied' });

    expect(result.exit, result.log).toMatchObject({ how: 'exited', code: 0 });
    expect(result.error, result.log).toMatchObject({
      kind: 'denied',
      message: expect.stringContaining(denied.tool),
    });
  });

  test("a reviewer and its subagent can't write, whatever the person allows", async () => {
    const writes = [write, cli.shell('touch touched'), cli.shell('echo x > echoed')];
    const { server, env, cwd, run } = await setUp(
      cli,
      delegating(cli, writes, writes, { text: '{"pass": true}' }),
    );
    writeFiles(env.HOME, cli.permissive(server.url));
    const result = await run({ role: 'reviewer', isolation: 'auto' });

    expect(result.answer, result.log).toEqual({ pass: true });
    expect(result.error).toBeUndefined();
    expect(server.turns.filter(({ prompt }) => prompt.includes('needle')).length, result.log).toBe(4);
    expect(readdirSync(cwd)).toEqual(['.git']);
  });

  test('answers to a schema', async () => {
    const verdict = z.object({ pass: z.boolean(), reason: z.string().min(1).optional() });
    const replies = {
      claude: [{ tool: 'StructuredOutput', input: { pass: true } }, { text: 'Done.' }],
      codex: [{ text: '{"pass": true, "reason": null}' }],
    }[cli.name];
    const { server, run } = await setUp(cli, inOrder(...(replies ?? [{ text: 'Fine. {"pass": true}' }])));
    const result = await run({ role: 'reviewer', schema: z.toJSONSchema(verdict, { io: 'input' }) });

    expect(result.answer, result.log).toEqual({ pass: true });
    if (cli.name === 'codex')
      expect(server.turns[0].body.text.format).toMatchObject({
        strict: true,
        schema: { required: ['pass', 'reason'] },
      });
  });

  test('in the middle of a command its tokens are known, and a stop leaves no process', async () => {
    // By its arguments, because a sandbox has pids of its own.
    const sleep = `sleep 100.${process.pid}${CLIS.indexOf(cli)}`;
    const isAlive = () =>
      spawnSync('ps', ['-A', '-o', 'args=']).stdout.toString().split('\n').includes(sleep);
    const { server, run } = await setUp(cli, inOrder(write, cli.shell(sleep), DONE));
    const halt = new AbortController();
    let tokens = 0;
    const running = run({
      fixture: 'interrupted',
      signal: halt.signal,
      onEvent(event) {
        if (event.type === 'usage') tokens += countedTokens(event.usage);
      },
    });
    try {
      // OpenCode tells a step's tokens only once its tools have ended.
      const known = () => (cli.name === 'opencode' ? 1017 : countedTokens(server.billed));
      await vi.waitUntil(() => isAlive() && tokens === known(), { timeout: 80_000, interval: 200 });
    } finally {
      halt.abort();
    }
    const result = await running;

    expect(result.exit.how).toBe('aborted');
    expect(result.error, result.log).toBeUndefined();
    expect(isAlive()).toBe(false);
    if (cli.name === 'claude')
      expect(result.usage).toEqual({ ...server.billed, costUsd: expect.any(Number) });
  });

  test('is stopped when it repeats one command', async () => {
    const { run } = await setUp(cli, () => cli.shell('echo "1 test failed at $(date +%T) after $$ms"'));
    const result = await run();

    expect(result.exit, result.log).toMatchObject({ how: 'stopped', stop: { kind: 'loop' } });
    expect(result.stops).toHaveLength(1);
  });
});
