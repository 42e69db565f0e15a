import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Watchdog } from '../../src/agents/watchdog.js';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function watch(fingerprint = vi.fn(async () => 'unchanged')) {
  const stops = [];
  const watchdog = new Watchdog({ limits: { afterResultMs: 1000, repeats: 4 }, fingerprint }, (stop) =>
    stops.push(stop),
  );
  async function call(inputs: string, subagent?: string) {
    for (const input of inputs) {
      watchdog.observe({ type: 'tool-call', id: 'id', name: 'Bash', input, subagent });
      watchdog.observe({ type: 'tool-result', id: 'id', output: 'failed', failed: true });
      await vi.advanceTimersByTimeAsync(0);
    }
  }
  return { watchdog, stops, call, fingerprint };
}

test.each(['a', 'ab', 'aab', 'abcd'])(
  'stops the cycle %s at its last allowed round, not before',
  async (cycle) => {
    const { stops, call } = watch();
    await call(cycle.repeat(4).slice(0, -1));
    expect(stops).toEqual([]);
    await call(cycle.slice(-1));
    expect(stops).toEqual([{ kind: 'loop', reason: expect.stringContaining('4 times') }]);
  },
);

test('leaves edit, test, edit, test alone, without reading the worktree', async () => {
  const { stops, call, fingerprint } = watch();
  await call('1t2t3t4t5t6t');
  expect(stops).toEqual([]);
  expect(fingerprint).not.toHaveBeenCalled();
});

test('leaves a repeated call alone while it changes the worktree, and no longer', async () => {
  let version = 0;
  const { stops, call, fingerprint } = watch(vi.fn(async () => String(version++)));
  await call('a'.repeat(20));
  expect(stops).toEqual([]);
  fingerprint.mockResolvedValue('settled');
  await call('a'.repeat(8));
  expect(stops).toMatchObject([{ kind: 'loop' }]);
});

test("a worktree that can't be read is no evidence", async () => {
  const { stops, call } = watch(vi.fn().mockRejectedValue(new Error('locked')));
  await call('a'.repeat(10));
  expect(stops).toEqual([]);
});

test('subagents that each make the same call are not a loop', async () => {
  const { stops, call } = watch();
  for (const subagent of 'uvwxyz') await call('a', subagent);
  expect(stops).toEqual([]);
});

test('activity after a result cancels the wait for the exit, and the next result renews it', () => {
  const { watchdog, stops } = watch();
  watchdog.observe({ type: 'result', text: '' });
  watchdog.observe({ type: 'text', text: 'One more thing' });
  vi.advanceTimersByTime(5000);
  expect(stops).toEqual([]);
  watchdog.observe({ type: 'result', text: '' });
  vi.advanceTimersByTime(1000);
  expect(stops).toMatchObject([{ kind: 'after-result' }]);
});
