import { gateFailure } from '../../../src/checks/gates/failure.js';
import { judgeFailedGate } from '../../../src/checks/gates/judge.js';
import { concludeGate, concludeNarrowRun } from '../../../src/core/gates/conclude.js';
import type { GateResult } from '../../../src/core/gates/events.js';
import { checksOf, needsFreshCheckout } from '../../../src/core/gates/rules.js';
import type { GateRun } from '../../../src/core/gates/state.js';
import { toleranceOf } from '../../../src/core/gates/tolerance.js';
import { gatesInGoalCheck } from '../../../src/core/mission/goal.js';
import { isLostWithHost } from './hosts.js';
import { failingGates, failingTests, failsRegressionCheck, failsUntil, GATES } from './repository.js';
import type { Supervisor, Task } from './supervisor.js';
import type { World } from './world.js';

export function* runGate(supervisor: Supervisor, id: number): Task {
  const { world, state } = supervisor;
  const run = state.gates.running.get(id) as GateRun;
  const { point, purpose, host } = run;
  // The engine reads these when the gate run starts.
  const checks = checksOf(state, purpose);
  const gates = {
    gates: GATES,
    goal: [...(state.policy.until === undefined ? [] : ['until']), ...gatesInGoalCheck(state, GATES)],
    regression: ['regression'],
  }[checks].map((name) => ({ name, ...structuredClone(toleranceOf(state, purpose, name)) }));
  const reused = !needsFreshCheckout(state, run) && world.random.chance(0.5) ? ['cache'] : undefined;

  const durationMs = world.random.pick([1000, world.random.between(50, 3000)]);
  const testsAt = world.now + world.random.between(0, durationMs);
  yield durationMs;
  const flakyGate = world.injects('flaky-gates', 0.25) && world.random.pick(gates).name;
  const green = { verdict: 'green' as const, reused, excused: undefined, failing: undefined };
  let result: GateResult = green;
  for (const gate of gates) {
    const { name } = gate;
    const tests = name === 'test' ? testsThatFail(world, point.commit, testsAt) : [];
    if (
      tests.length === 0 &&
      name !== flakyGate &&
      !fails(world, point.commit, name) &&
      !(name === 'regression' && world.isDatabaseDown(testsAt))
    )
      continue;
    const failure = { reason: `${name} failed`, evidence: 'Error: a test fails' };
    const isRead = world.output !== 'unreadable' && tests.length > 0;
    const results = { tests: tests.map((test) => failedCase(world, test)), counts: {}, isWhole: true };
    const judgement = judgeFailedGate(gate, failure, isRead ? results : undefined, () => new Set());
    if (!judgement.isTolerated) {
      const runner = world.output === 'narrowable' && judgement.failure.tests ? 'runner' : undefined;
      result = { verdict: 'red', failure: { ...judgement.failure, runner } };
      break;
    }
    if (gate.isExcused) green.excused = [...(green.excused ?? []), name];
    if (judgement.failing) green.failing = [{ gate: name, tests: judgement.failing }];
  }
  if (isCancelled(supervisor, id) || isLostWithHost(supervisor, host)) result = { verdict: 'cancelled' };
  if (result.verdict === 'green' && checks === 'gates')
    world.notifyCheckers({ type: 'gate-passes', commit: point.commit });
  supervisor.record(...concludeGate(state, id, result));
}

export function* runNarrow(supervisor: Supervisor, id: number): Task {
  const { world, state } = supervisor;
  const { point, only } = state.gates.running.get(id) as GateRun;
  yield world.random.between(20, 300);
  const names = only.tests.map(({ name }) => name);
  const failing = testsThatFail(world, point.commit, world.now);
  const outcomes = {
    true: (name) => (failing.includes(name) ? 'failed' : 'passed'),
    pass: () => 'passed',
    fail: () => 'failed',
    'match-nothing': () => 'not-run',
    // A test that an item brings itself is absent without that item.
    'true-or-absent': (name) => (failing.includes(name) ? 'failed' : 'not-run'),
  }[world.narrowRuns];
  const failed = names.filter((name) => outcomes(name) === 'failed').map((name) => failedCase(world, name));
  const result = {
    passed: names.filter((name) => outcomes(name) === 'passed'),
    failure: failed.length > 0 ? gateFailure(only.gate, { reason: 'test failed' }, failed, false) : undefined,
  };
  supervisor.record(...concludeNarrowRun(state, id, isCancelled(supervisor, id) ? undefined : result));
}

/** A gate may finish just as it is cancelled. */
function isCancelled({ aborted, world }: Supervisor, id: number): boolean {
  return aborted.has(`gate ${id}`) && world.random.chance(0.8);
}

/** A flaky test fails where it should pass, and never the other way round. */
function testsThatFail(world: World, commit: string, at: number): string[] {
  return [
    ...failingTests(world.repository.tree(commit)),
    ...(world.injects('flaky-tests', 0.3) ? ['flaky'] : []),
    ...(world.isDatabaseDown(at) ? ['database'] : []),
  ];
}

function fails(world: World, commit: string, check: string): boolean {
  const tree = world.repository.tree(commit);
  if (check === 'until') return failsUntil(tree) || world.injects('red-goal', 0.8);
  return check === 'regression' ? failsRegressionCheck(tree) : failingGates(tree).includes(check);
}

/** Bad work's test is named after its change, and so points to that change's file. */
function failedCase(world: World, name: string) {
  const subject = world.injects('misleading-hints', 0.7) ? world.random.between(1, 12) : name;
  return { name, status: 'failed' as const, file: `test/${subject}.test.js` };
}
