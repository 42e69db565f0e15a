import { describe, expect, test } from 'vitest';
import { ProgressDetector } from '../../src/process/progress.js';
import type { CommandRules, OpenCall } from '../../src/process/types.js';
import { awaitFile, LEVELS, openBench, until } from './harness.js';

const LONG_MS = 100_000;

/** Rules for a job that is in the middle of this call from its start. */
function rules(fields: Partial<CommandRules>, call?: OpenCall) {
  const ends: string[] = [];
  const commands: CommandRules = {
    defaultMs: LONG_MS,
    maxMs: LONG_MS,
    openCalls: () => (call ? [call] : []),
    onEnd: (_, reason) => ends.push(reason),
    ...fields,
  };
  return { commands, ends };
}

describe.each(LEVELS)('isolation %s', (isolation) => {
  test.each([
    [{ defaultMs: 200 }, undefined, 'timed out after 200ms'],
    [{ defaultMs: 100 }, 400, 'timed out after 400ms'],
    [{ maxMs: 300 }, LONG_MS, 'timed out after 300ms'],
  ])(
    'a call under %j with the time-out %s is ended whole, and its job goes on',
    async (fields, timeoutMs, reason) => {
      const { start, token, sleepers, touch } = await openBench({ isolation });
      const { commands, ends } = rules(fields, { id: 'a', timeoutMs });
      const server = `trap "" TERM; (sleep ${token} &); sleep ${token}`;
      const job = start(`setsid -w sh -c '${server}'; echo heard; ${awaitFile('go')}`, { commands });
      await until(async () => job.output.stdout === 'heard\n' && (await sleepers()).length === 0);
      touch('go');
      expect([await job.exit, ends]).toMatchObject([{ code: 0 }, [reason]]);
    },
  );

  test('a holder whose environment is gone is ended at the limit', async () => {
    const { run, install, token } = await openBench({ isolation });
    install('jest', `exec env -i sleep ${token}`);
    expect(await run('jest; echo $?', rules({ holdMs: 200 }))).toMatchObject({
      stdout: '143\n',
      stderr: expect.stringContaining('held a test slot for too long'),
    });
  });
});

test('a holder is ended only once the reason is printed, however late that is', async () => {
  const { run, install, token } = await openBench();
  // The slot's keeper polls with `sleep 0.05`. This stands for a machine that is too busy to wake it.
  install('sleep', '[ "$1" != 0.05 ] || set -- 1.5; exec /bin/sleep "$@"');
  install('jest', `exec sleep ${token}`);
  const { stdout } = await run('jest 2>heard; cat heard', rules({ holdMs: 200 }));
  expect(stdout).toContain('held a test slot for too long');
});

test('a call is not timed while it waits for a slot, nor by the default while it holds one', async () => {
  const { start, run, has, touch, use } = await openBench();
  const { commands, ends } = rules({ defaultMs: 1000 }, { id: 'a' });
  start(`touch held; ${awaitFile('free')}`, { slot: 'test' });
  await until(() => has('held'));
  const job = start(`setsid -w supervise slot test -- sh -c '${awaitFile('go')}'`, { commands });
  for (const [state, file] of [
    ['waiters', 'free'],
    ['holders', 'go'],
  ]) {
    await until(() => use()[state].some(({ command }) => command.includes('-e go')));
    await run('sleep 100', { limits: { timeMs: 1200 } });
    touch(file);
  }
  expect([await job.exit, ends]).toMatchObject([{ code: 0 }, []]);
});

test('of two shells that appear during one call, the older runs in the background and is left alone', async () => {
  const { run } = await openBench();
  const line = 'setsid sleep 100 & setsid -w sleep 100; kill -s HUP $!; wait $!; kill -l $?';
  const { commands, ends } = rules({ defaultMs: 1500 }, { id: 'a' });
  const { stdout } = await run(line, { commands });
  expect([stdout, ends.length]).toEqual(['HUP\n', 1]);
});

test("silence ends an agent's hung test, and only then the agent", async () => {
  const { run, install } = await openBench();
  install('jest', 'sleep 100');
  expect(
    await run('jest; echo heard; sleep 100', { ...rules({}), limits: { silenceMs: 1500 } }),
  ).toMatchObject({
    stdout: 'heard\n',
    stop: { kind: 'silence' },
  });
});

test('a loop that repeats itself is no progress, and a test runner is', () => {
  const judge = (...chunks: string[]) => {
    const detector = new ProgressDetector();
    return chunks.map((chunk) => detector.isProgress(Buffer.from(chunk)));
  };
  expect(judge('10:00:01 waiting for db (1)\n', '10:00:02 waiting for db (2)\n', '\n')).toEqual([
    true,
    false,
    false,
  ]);
  expect(judge('1\n', '2\n', '10:00:01\n', '10:00:02\n', '.', '.')).toEqual([
    true,
    false,
    true,
    false,
    true,
    true,
  ]);
  expect(judge('ok 1 adds\n', 'ok 2 subtracts\n', '..F.. [ 4%]\n', '..F.. [ 8%]\n')).toEqual([
    true,
    true,
    true,
    true,
  ]);
});
