import type { EventOf } from '../../../src/core/events.js';
import { concludeGate } from '../../../src/core/gates/conclude.js';
import type { GateResult } from '../../../src/core/gates/events.js';
import { checksOf, excusedGates, needsFreshCheckout } from '../../../src/core/gates/rules.js';
import type { GateRun } from '../../../src/core/gates/state.js';
import type { Point } from '../../../src/core/green-line/events.js';
import { gatesInGoalCheck } from '../../../src/core/mission/goal.js';
import type { Built } from '../../../src/core/queue/events.js';
import { chainTip } from '../../../src/core/queue/queries.js';
import type { QueueEntry } from '../../../src/core/queue/state.js';
import { isLostWithHost } from './hosts.js';
import { failingGates, failsRegressionCheck, failsUntil, GATES } from './repository.js';
import { LOCK_FILE } from './scenario.js';
import type { Supervisor, Task } from './supervisor.js';
import type { World } from './world.js';

export function build(supervisor: Supervisor, ids: string[]): Task {
  // The engine reads these the moment that the action is recorded.
  const onto = chainTip(supervisor.state).commit;
  const entries = supervisor.state.queue.waiting.filter((entry) => ids.includes(entry.id));
  return (function* () {
    yield supervisor.world.random.between(10, 300);
    let tip = onto;
    const built = entries.map((entry): Built => {
      const result = buildOne(supervisor, tip, entry);
      if (Array.isArray(result))
        return {
          entry: entry.id,
          conflict: { onto: tip, files: result, evidence: '', isMechanical: result.join() === LOCK_FILE },
        };
      tip = result.commit;
      return { entry: entry.id, candidate: result };
    });
    supervisor.record({ type: 'candidates-built', onto, built });
  })();
}

/** The candidate, or the files in conflict. */
function buildOne({ world, state }: Supervisor, onto: string, entry: QueueEntry): Point | string[] {
  const { repository, random } = world;
  const parents = [onto];
  if (entry.kind === 'item') {
    const { tree, conflicts } = repository.merge(onto, entry.attempt.work?.commit ?? onto);
    if (conflicts.length > 0) return conflicts;
    const { item } = entry.attempt;
    const reverts = state.plan.items.get(item)?.reset?.reverts.map(({ commit }) => commit);
    return repository.point(repository.commit({ parents, tree, item, reverts }));
  }
  const isUntracked = random.chance(0.3);
  if (isUntracked) return repository.point(onto);
  // The signs are part of the tree that is gated. The plan is not.
  const tree = repository.tree(entry.change.signs.length > 0 ? repository.change(onto, {}) : onto);
  return repository.point(repository.commit({ parents, tree, planChange: entry.id }));
}

export function* runGate(supervisor: Supervisor, id: number): Task {
  const { world, state } = supervisor;
  const gate = state.gates.running.get(id) as GateRun;
  const { point, purpose, host } = gate;
  // The engine reads these when the gate run starts.
  const checks = checksOf(state, purpose);
  const mayFail = excusedGates(state, purpose, GATES);
  const names = {
    gates: GATES,
    goal: [...(state.policy.until === undefined ? [] : ['until']), ...gatesInGoalCheck(state, GATES)],
    regression: ['regression'],
  }[checks];
  yield world.random.pick([1000, world.random.between(50, 3000)]);
  const failed = failingChecks(world, point.commit, names);
  const name = failed.find((check) => !mayFail.includes(check));
  const reused = !needsFreshCheckout(state, gate) && world.random.chance(0.5) ? ['cache'] : undefined;
  // A gate may finish just as it is cancelled.
  const isCancelled =
    (supervisor.aborted.has(`gate ${id}`) && world.random.chance(0.8)) || isLostWithHost(supervisor, host);
  let result: GateResult = { verdict: 'green', reused, excused: failed.length > 0 ? failed : undefined };
  if (name) {
    const failure = { name, reason: `${name} failed`, evidence: 'Error: a test fails', inSetup: false };
    result = { verdict: 'red', failure };
  }
  if (isCancelled) result = { verdict: 'cancelled' };
  if (result.verdict === 'green' && checks === 'gates')
    world.notifyCheckers({ type: 'gate-passes', commit: point.commit });
  supervisor.record(...concludeGate(state, id, result));
}

/** A flaky check fails where it should pass, and never the other way round. */
function failingChecks(world: World, commit: string, names: readonly string[]): string[] {
  const tree = world.repository.tree(commit);
  const failing = failingGates(tree);
  if (names.includes('until') && (failsUntil(tree) || world.injects('red-goal', 0.8))) failing.push('until');
  if (failsRegressionCheck(tree)) failing.push('regression');
  if (world.injects('flaky-gates', 0.25)) failing.push(world.random.pick(names));
  return names.filter((name) => failing.includes(name));
}

export function* listSuspects(supervisor: Supervisor, { good, bad }: EventOf<'search-started'>): Task {
  const { repository, random } = supervisor.world;
  yield random.between(5, 200);
  const suspects = [good, ...repository.between(good, bad)].map((commit) => {
    const { item, reverts, parents } = repository.read(commit);
    return { ...repository.point(commit), parents, subject: '', item: reverts ? undefined : item };
  });
  supervisor.record({ type: 'suspects-listed', bad, suspects });
}
