import { expect, test } from 'vitest';
import { driftNoticed } from '../../../src/core/drift/signals.js';
import { type Command, handleCommand } from '../../../src/core/run/commands.js';
import { applyAnswer, itemsInQuestion } from '../../../src/core/scheduler/apply-answer.js';
import type { Consult } from '../../../src/core/scheduler/events.js';
import { item, Run } from '../harness.js';

const tell = (run: Run, command: Command) => run.record(...handleCommand(run.state, command).events);
const resetA: Command = { name: 'reset', reason: 'bad', reverts: [{ item: 'a', commit: 'base a' }] };

function withScheduler(run: Run, replans: number, rules = {}): Run {
  const limits = { ...run.state.policy.limits, replans };
  run.record({ type: 'rules-changed', rules: { ...run.state.policy, hasScheduler: true, limits, ...rules } });
  return run;
}

/** `a` has landed, and `b` is landing. */
function landingB(after: string[]): Run {
  const run = new Run([item('a'), item('b', { after })], { workers: 1, attended: true });
  run.endAttempts();
  run.endGate('green');
  run.land();
  run.endAttempts();
  run.endGate('green');
  return run;
}

test('a split that keeps the item beside its parts is asked for once', () => {
  const run = withScheduler(new Run([item('a')]), 1);
  run.endAttempts({ kind: 'failed', reason: 'too much' });
  const consult = run.state.scheduler.consult as Consult;
  const answer = { items: [{ id: 'a' }, { id: 'part', title: 'Part' }] };
  const events = applyAnswer(run.state, consult, itemsInQuestion(run.state, consult), answer);
  run.record(...events, { type: 'consult-ended' });
  expect(run.state.scheduler.consult).toBeUndefined();
  expect(run.running).toEqual(['a', 'part']);
});

test('drift that asks first has its replan set aside', () => {
  const drift = { goal: false, specs: false, undo: false, ask: ['review'] };
  const run = withScheduler(new Run([item('a')]), 1, { drift });
  for (const reason of ['first', 'second'])
    run.record(driftNoticed(run.state, { signal: 'review', response: 'reset', reason, items: [] }));
  expect(run.state.drift.noticed.map(({ status }) => status)).toEqual(['asking', 'reported']);
});

test('a reset also takes back a dependant that was landing when it was asked for', () => {
  const run = landingB(['a']);
  tell(run, resetA);
  run.land();
  expect(run.state.plan.items.get('reset')?.reset?.remaining).toEqual(['base a b', 'base a']);
});

test('a landing that was put off does not go ahead of a reset', () => {
  const run = landingB([]);
  tell(run, resetA);
  run.record({ type: 'line-unmoved' });
  expect(run.state.line.move).toBeUndefined();
  expect(run.running).toEqual(['reset']);
});

test('a skipped reset is dropped for good', () => {
  const run = landingB([]);
  run.land();
  tell(run, resetA);
  run.endAttempts({ kind: 'failed', reason: 'no' });
  tell(run, { name: 'skip', item: 'reset' });
  expect(run.state.plan.items.has('reset')).toBe(false);
});

test('a stage does not hold up what an earlier one waits for', () => {
  const run = new Run([
    item('a', { stage: 1, after: ['b'] }),
    item('b', { stage: 2 }),
    item('c', { stage: 2 }),
  ]);
  expect(run.running).toEqual(['b']);
});

test("an edit that reverses a worker's word on what comes first overrules it", () => {
  const run = new Run([item('a'), item('b')], { workers: 1, attended: true });
  tell(run, { name: 'pause' });
  run.endAttempts({ kind: 'blocked', reason: 'needs b', after: ['b'] });
  run.record({ type: 'plan-read', ids: ['a', 'b'], changed: [item('b', { after: ['a'] })] });
  tell(run, { name: 'resume' });
  expect(run.running).toEqual(['a']);
});

test('a reset that the gates refuse stays parked, whoever else failed in that way', () => {
  const run = landingB([]);
  run.land();
  tell(run, resetA);
  run.endAttempts({ kind: 'failed', reason: 'test failed', evidence: 'Error: a test fails' });
  expect(run.withStatus('parked')).toEqual(['reset']);
  expect(run.state.drift.tallies.failures.size).toBe(0);
});

test("a person's reordering outweighs the scheduler's order, and an addition does not", () => {
  const run = new Run(['a', 'b', 'c', 'd'].map((id) => item(id)));
  const backlog = () => [...run.state.plan.backlog].map((itemState) => itemState.item.id).join('');
  const order = ['d', 'c', 'b', 'a'].map((id) => ({ id, after: [], touches: [] }));
  run.record({ type: 'items-ordered', order, isFallback: false });

  run.record({ type: 'plan-read', ids: [...'eabcd'], changed: [item('e')] });
  expect(backlog()).toBe('dcbae');
  run.record({ type: 'plan-read', ids: [...'beacd'], changed: [] });
  expect(backlog()).toBe('beacd');
});

test('an optional item that was retried stays in the queue when the plan stops calling it optional', () => {
  const run = new Run([item('a', { skipped: 'optional' }), item('b')]);
  run.record({ type: 'item-retried', item: 'a', allow: [] });
  run.endAttempts();

  run.record({ type: 'plan-read', ids: ['a', 'b'], changed: [item('a')] });

  expect(run.withStatus('queued')).toEqual(['a', 'b']);
});
