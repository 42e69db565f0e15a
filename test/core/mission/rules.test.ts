import { expect, test } from 'vitest';
import { judgeClaim } from '../../../src/core/attempts/judge.js';
import type { Mission } from '../../../src/core/mission/events.js';
import { iterationClaim } from '../../../src/core/mission/loop.js';
import type { Policy } from '../../../src/core/policy.js';
import { applyAnswer } from '../../../src/core/scheduler/apply-answer.js';
import { item, Run } from '../harness.js';

const GOAL: Mission = { kind: 'goal', text: 'Finish it', protect: [] };
const LOOP: Mission = { kind: 'loop', prompt: '/PROMPT.md', promise: 'DONE', patience: 1 };

function pursue(mission: Mission, policy: Partial<Policy> = {}): Run {
  const run = new Run([]);
  const rules = { ...run.state.policy, ...policy };
  run.record({ type: 'mission-changed', mission }, { type: 'supervisor-started', pid: 1, rules });
  return run;
}

test("the reviewer's yes does not hold for commits that were merged while it judged", () => {
  const run = pursue(GOAL);
  const { consult } = run.state.scheduler;
  run.record({ type: 'target-joined', commit: 'mine', point: { commit: 'mine', key: 'mine' } });

  const events = applyAnswer(run.state, consult, [], { pass: true, reason: 'it is met' });

  expect(events).toEqual([{ type: 'goal-judged', key: 'base' }]);
});

test('an unmet goal gets another round when it is run again, even with no replans', () => {
  const run = pursue(GOAL, { until: 'check' });
  run.endGate('red');
  run.endAttempts({ kind: 'no-change' });
  run.record({ type: 'item-withdrawn', item: 'goal', reason: 'it landed nothing' });
  while (run.gates.length > 0) run.endGate('red');
  expect(run.state.run.ended?.state).toBe('unmet');

  run.record({ type: 'supervisor-started', pid: 2, rules: run.state.policy });
  run.endGate('red');

  expect(run.state.missionProgress.round.number).toBe(2);
});

test('an iteration that only repeats a promise which `until` has refuted fails', () => {
  const run = pursue(LOOP, { until: 'check' });
  const promiseAlone = () =>
    judgeClaim(iterationClaim(run.state, { answer: {}, message: 'DONE' }, true, 'DONE'), false).kind;
  expect(promiseAlone()).toBe('no-change');

  run.record({ type: 'gate-started', gate: 9, purpose: 'goal', point: run.state.line, items: [] });
  run.endGate('red');

  expect(promiseAlone()).toBe('failed');
});

test('a loop runs one iteration at a time, however many workers there are', () => {
  const run = pursue(LOOP, { workers: 4 });

  // A reset reopens an earlier step beside the current one.
  run.record({ type: 'items-added', origin: 'step', items: [item('reopened')] });

  expect(run.running).toEqual(['step-1']);
});
