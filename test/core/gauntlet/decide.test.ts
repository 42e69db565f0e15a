import { expect, test } from 'vitest';
import { dropTrial } from '../../../src/core/gauntlet/conclude.js';
import { MAX_TESTS_PER_PIECE } from '../../../src/core/gauntlet/progress.js';
import { handleCommand } from '../../../src/core/run/commands.js';
import { needsYou } from '../../../src/core/views/needs-you.js';
import { GauntletRun } from './harness.js';

test('nothing is judged until every bar is pinned, and nothing is built until round 0 is over', () => {
  const run = new GauntletRun(['a', 'b']);
  run.record({ type: 'bar-pinned', trial: 1, piece: 'a', hash: 'h', capture: 'bar' });
  expect(run.trials).toMatchObject([{ piece: 'b', round: undefined }]);
  run.pinBars().judge('a', 'lost');
  expect(run.running).toEqual([]);
  run.judge('b', 'won');
  expect(run.running).toEqual(['a.round-1']);
});

test('winning most pieces in round 0 ends the run, and again when it is resumed', () => {
  const run = new GauntletRun(['a', 'b', 'c']).pinBars();
  run.judge('a', 'won');
  run.judge('b', 'lost');
  run.judge('c', 'won');
  run.record({ type: 'supervisor-started', pid: 2, rules: run.state.policy });
  expect(run.state.run.ended).toMatchObject({ state: 'unmet', reason: expect.stringContaining('too soft') });
  expect(run.state.plan.items.size).toBe(0);
});

test('the builder gets the last three gaps; the sixth loss parks the piece, and a retry takes it up again', () => {
  const run = new GauntletRun(['a', 'b'], { attended: true }).pinBars();
  run.judge('b', 'won');
  for (let round = 0; round < 6; round++) {
    run.judge('a', 'lost', `gap ${round}`);
    expect(run.running).toEqual([`a.round-${round + 1}`]);
    run.buildAll();
  }
  expect(run.state.plan.items.get('a.round-6').item.detail.match(/gap \d/g)).toEqual([
    'gap 5',
    'gap 4',
    'gap 3',
  ]);

  run.judge('a', 'lost', 'gap 6');
  expect(run.statuses).toEqual(['parked', 'won']);
  expect(needsYou(run.state)).toMatchObject([
    { subject: 'a.round-7', reason: expect.stringContaining('gap 6') },
  ]);

  run.record(...handleCommand(run.state, { name: 'retry', item: 'a.round-7', allow: [] }).events);
  run.buildAll();
  run.judge('a', 'won');
  expect(run.state.run.ended).toMatchObject({ state: 'achieved', reason: '2 of 2 pieces beat the bar' });
});

test('each scenario becomes one item, up to a limit, and the piece is won only once they have landed', () => {
  const run = new GauntletRun(['a']).pinBars();
  run.judge('a', 'lost', 'gap', ['Empty input']);
  run.buildAll();
  run.judge('a', 'won', 'gap', ['empty input.', ...'abcdefghij']);
  expect(run.statuses).toEqual(['testing']);
  expect(run.running).toHaveLength(MAX_TESTS_PER_PIECE - 1);
  expect(run.state.run.ended).toBeUndefined();
  run.buildAll();
  expect(run.state.run.ended?.state).toBe('achieved');
});

test('a trial is cancelled when the run ends, holds the end up until it is gone, and is redone afterwards', () => {
  const run = new GauntletRun(['a']).pinBars();
  run.record(...handleCommand(run.state, { name: 'stop' }).events);
  expect(run.trials).toMatchObject([{ id: 2, isCancelled: true }]);
  expect(run.state.run.ended).toBeUndefined();
  run.record({ type: 'supervisor-started', pid: 2, rules: run.state.policy });
  expect(run.trials).toMatchObject([{ id: 3, round: 0, isCancelled: false }]);
});

test("an outage or a critic's usage limit makes the run wait, and costs the piece no round", () => {
  const casting = { worker: 'w', named: {}, roles: {}, jurors: [], critics: ['c'] };
  const run = new GauntletRun(['a'], { casting }).pinBars();
  const limited = { type: 'agent-limited', agent: 'c', resetsAt: 20_000 } as const;
  for (const [events, isUsageLimit, liftsAt] of [
    [[], false, 5000],
    [[limited], true, 20_000],
  ] as const) {
    const outcome = { kind: 'unavailable', reason: 'busy', isUsageLimit, until: liftsAt } as const;
    run.record(...events, ...dropTrial(run.state, run.trials[0], outcome));
    expect([run.trials, run.state.run.ended, needsYou(run.state)]).toEqual([[], undefined, []]);
    run.now = liftsAt;
    run.record({ type: 'heartbeat' });
    expect(run.trials).toMatchObject([{ round: 0 }]);
  }
});

test('a trial that fails is tried once more, and then stops the run', () => {
  const run = new GauntletRun(['a']).pinBars();
  const fail = () =>
    run.record(...dropTrial(run.state, run.trials[0], { kind: 'failed', reason: 'no answer' }));
  fail();
  expect(run.trials).toHaveLength(1);
  fail();
  expect(run.state.run.ended).toMatchObject({ cannotRun: true, reason: 'a could not be judged: no answer' });
});
