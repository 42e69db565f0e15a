import { expect, test } from 'vitest';
import { aliveMs, HEARTBEAT_MS, runClock } from '../../../src/core/run/clock.js';
import { item, Run } from '../harness.js';

test.each([
  ["a laptop's sleep", 8 * 3_600_000],
  ['a clock set back', -3_600_000],
])('%s is no time alive', (_, jumpMs) => {
  const run = new Run([item('a')]);
  for (const gapMs of [HEARTBEAT_MS, jumpMs, HEARTBEAT_MS]) {
    run.now += gapMs;
    run.record({ type: 'heartbeat' });
  }
  expect(aliveMs(run.state, runClock(run.state, run.now + 5))).toBe(2 * HEARTBEAT_MS + 5);
  expect(run.state.run.ending).toBeUndefined();
});

test('the time between two supervisors is no time alive', () => {
  const run = new Run([item('a')]);
  run.now += HEARTBEAT_MS;
  run.record({ type: 'supervisor-started', pid: 2, rules: run.state.policy });
  expect(aliveMs(run.state, run.now)).toBe(0);
});
