import { expect, test } from 'vitest';
import { needsYou } from '../../../src/core/views/needs-you.js';
import { drain, eventsOf, finishAttempts, queued } from '../blame/queue.js';

import { item, Run } from '../harness.js';

const OUTPUTS = ['unreadable', 'named', 'narrowable'] as const;
const LIMITS = queued('a').state.policy.limits;
const down = () => ['database'];
const up = () => [];

function wait(run, seconds: number, gates) {
  const runs = [];
  for (let second = 0; second < seconds; second++) {
    run.now += 1000;
    run.record({ type: 'heartbeat' });
    runs.push(...drain(run, gates).map(() => run.now / 1000));
  }
  return runs;
}

test.each(OUTPUTS)(
  'with %s output, an outage charges nobody, holds dispatch, and ends by itself',
  (output) => {
    const run = queued('abcdefgh', { workers: 4 });
    drain(run, { failing: down, output });
    expect(needsYou(run.state).map(({ kind }) => kind)).toEqual(['outage']);
    finishAttempts(run);
    expect([run.running, run.gates]).toEqual([[], []]);

    expect(wait(run, 20, { failing: down, output })).toEqual([1, 3, 7, 15]);
    wait(run, 20, { failing: up, output });
    expect(run.withStatus('landed')).toEqual([...'abcdefgh']);
    expect([
      eventsOf(run, 'entry-refused'),
      eventsOf(run, 'items-added'),
      eventsOf(run, 'gate-flaky'),
    ]).toEqual([[], [], []]);
  },
);

test.each(OUTPUTS)('with %s output, no outage of any start or length refuses an item', (output) => {
  for (let from = 2; from < 12; from++) {
    for (let to = from; to < 20; to++) {
      const run = queued('abcdef', { batch: 2 });
      const gates = { failing: (_, number) => (number >= from && number <= to ? down() : []), output };
      drain(run, gates);
      while (run.state.outage.current) {
        // As if the back-off were over.
        run.state.outage.failedControl.endedAt = Number.NEGATIVE_INFINITY;
        wait(run, 1, gates);
      }
      expect(run.withStatus('landed'), `runs ${from} to ${to}`).toEqual([...'abcdef']);
    }
  }
});

test('an outage that lasts gets one fix item, and the run ends at its time limit', () => {
  const run = queued('a', { limits: { ...LIMITS, outageMs: 60_000, runTimeMs: 200_000 } });
  drain(run, { failing: down });
  wait(run, 59, { failing: down });
  expect(run.running).toEqual([]);
  wait(run, 1, { failing: down });
  expect(run.running).toEqual(['fix-gates']);

  finishAttempts(run);
  wait(run, 140, { failing: down });
  expect([run.withStatus('parked'), run.withStatus('queued')]).toEqual([['fix-gates'], ['a']]);
  expect(run.state.run.ended).toMatchObject({
    state: 'budget-limited',
    reason: expect.stringContaining('passed before'),
  });
});

test('a fix that passes ends the outage', () => {
  const run = queued('a', { limits: { ...LIMITS, outageMs: 1000 } });
  const gates = { failing: (items) => (items.includes('fix-gates') ? [] : ['date']) };
  drain(run, gates);
  wait(run, 1, gates);
  finishAttempts(run);
  drain(run, gates);
  expect(run.withStatus('landed')).toEqual(['a', 'fix-gates']);
});

test("the user's commit is not blamed for an outage", () => {
  const run = queued('a');
  drain(run, { failing: up });
  run.record({ type: 'target-joined', commit: 'theirs', point: { commit: 'theirs', key: 'theirs' } });
  expect(drain(run, { failing: down })).toEqual(['line', 'control', 'control']);
  wait(run, 5, { failing: up });
  expect([eventsOf(run, 'search-started'), eventsOf(run, 'items-added')]).toEqual([[], []]);
  expect(run.state.gates.verdicts.get('theirs').isGreen).toBe(true);
});

test('a regression check that fails where it passed before is an outage too', () => {
  const run = queued('ab', { workers: 1, regression: { run: 'slow', every: 1 } });
  const end = (verdict) => {
    const [{ purpose }] = run.gates;
    run.endGate(verdict);
    run.land();
    return purpose;
  };
  expect([end('green'), end('green')]).toEqual(['batch', 'regression']);
  finishAttempts(run);
  expect([end('green'), end('red'), end('red'), end('red')]).toEqual([
    'batch',
    'regression',
    'regression-control',
    'regression-control',
  ]);
  wait(run, 1, { failing: up });
  expect([eventsOf(run, 'outage-ended').length, eventsOf(run, 'search-started')]).toEqual([1, []]);
  expect(run.state.gates.regression.isSuspect).toBe(false);
});

test.each([
  ['is refunded if the green tip fails too', down, 'landed'],
  ['parks its item if the green tip passes', up, 'parked'],
])('a verify that keeps failing %s', (_, failing, status) => {
  const run = new Run([item('a')], { limits: { ...LIMITS, attempts: 2 } });
  for (const _ of [1, 2]) run.endAttempts({ kind: 'failed', reason: 'verify failed', inCheck: true });
  expect(drain(run, { failing })[0]).toBe('control');
  wait(run, 5, { failing: up });
  finishAttempts(run);
  drain(run, { failing: up });
  expect(run.withStatus(status)).toEqual(['a']);
});

test('an outage outlasts a restart, which tries at once and takes no test for flaky', () => {
  const run = queued('abcd');
  const output = 'narrowable';
  run.now = 1_000_000;
  drain(run, { failing: down, output });
  wait(run, 20, { failing: down, output });

  run.record({ type: 'supervisor-started', pid: 2, rules: run.state.policy });

  expect(run.gates.map(({ purpose }) => purpose)).toEqual(['control']);
  drain(run, { failing: down, output });
  expect(needsYou(run.state).map(({ kind }) => kind)).toEqual(['outage']);
  run.record({ type: 'supervisor-started', pid: 3, rules: run.state.policy });
  drain(run, { failing: up, output });
  expect([run.withStatus('landed'), eventsOf(run, 'gate-flaky')]).toEqual([[...'abcd'], []]);
});

test('a restart with other gates forgets an outage', () => {
  const run = queued('a');
  drain(run, { failing: down });

  run.record({ type: 'supervisor-started', pid: 2, rules: { ...run.state.policy, gatesDigest: 'other' } });

  expect(needsYou(run.state)).toEqual([]);
});
