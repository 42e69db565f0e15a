import type { EventOf } from '../../../src/core/events.js';
import { concludeGate } from '../../../src/core/gates/conclude.js';
import type { GateResult } from '../../../src/core/gates/events.js';
import { checksOf, needsFreshCheckout } from '../../../src/core/gates/rules.js';
import type { GateRun } from '../../../src/core/gates/state.js';
import type { Point } from '../../../src/core/green-line/events.js';
import type { Built } from '../../../src/core/queue/events.js';
import { chainTip } from '../../../src/core/queue/queries.js';
import type { QueueEntry } from '../../../src/core/queue/state.js';
import { isLost } from './hosts.js';
import { hasRegressed, isBroken } from './repository.js';
import { LOCK_FILE } from './scenario.js';
import type { Supervisor, Task } from './supervisor.js';

const RED: GateResult = {
  verdict: 'red',
  failure: { name: 'test', reason: 'test failed', evidence: 'Error: a test fails', inSetup: false },
};

export function build(it: Supervisor, ids: string[]): Task {
  // The engine reads these the moment that the action is recorded.
  const onto = chainTip(it.state).commit;
  const entries = it.state.queue.waiting.filter((entry) => ids.includes(entry.id));
  return (function* () {
    yield it.world.dice.between(10, 300);
    let tip = onto;
    const built = entries.map((entry): Built => {
      const result = buildOne(it, tip, entry);
      if (Array.isArray(result))
        return {
          entry: entry.id,
          conflict: { onto: tip, files: result, evidence: '', isMechanical: result.join() === LOCK_FILE },
        };
      tip = result.commit;
      return { entry: entry.id, candidate: result };
    });
    it.record({ type: 'candidates-built', onto, built });
  })();
}

/** The candidate, or the files in conflict. */
function buildOne({ world, state }: Supervisor, onto: string, entry: QueueEntry): Point | string[] {
  const { repository, dice } = world;
  const parents = [onto];
  if (entry.kind === 'item') {
    const { tree, conflicts } = repository.merge(onto, entry.attempt.work?.commit ?? onto);
    if (conflicts.length > 0) return conflicts;
    const { item } = entry.attempt;
    const reverts = state.plan.items.get(item)?.reset?.reverts.map(({ commit }) => commit);
    return repository.point(repository.commit({ parents, tree, item, reverts }));
  }
  const isUntracked = dice.chance(0.3);
  if (isUntracked) return repository.point(onto);
  // The signs are part of the tree that is gated. The plan is not.
  const tree = repository.tree(entry.change.signs.length > 0 ? repository.change(onto, {}) : onto);
  return repository.point(repository.commit({ parents, tree, records: entry.id }));
}

export function* runGate(it: Supervisor, id: number): Task {
  const { world } = it;
  const gate = it.state.gates.running.get(id) as GateRun;
  const { point, purpose, host } = gate;
  yield world.dice.pick([1000, world.dice.between(50, 3000)]);
  const checks = checksOf(it.state, purpose);
  const fails = checks === 'regression' ? hasRegressed : isBroken;
  const isRed =
    fails(world.repository.tree(point.commit)) ||
    (purpose === 'goal' && world.strikes('red-goal', 0.8)) ||
    world.strikes('flaky-gates', 0.25);
  const reused = !needsFreshCheckout(it.state, gate) && world.dice.chance(0.5) ? ['cache'] : undefined;
  // A gate may finish just as it is cancelled.
  const isCutShort = (it.aborted.has(`gate ${id}`) && world.dice.chance(0.8)) || isLost(it, host);
  const result: GateResult = isCutShort
    ? { verdict: 'cancelled' }
    : isRed
      ? RED
      : { verdict: 'green', reused };
  if (result.verdict === 'green' && checks === 'gates')
    world.announce({ type: 'gate-passes', commit: point.commit });
  it.record(...concludeGate(it.state, id, result));
}

export function* listSuspects(it: Supervisor, { good, bad }: EventOf<'search-started'>): Task {
  const { repository, dice } = it.world;
  yield dice.between(5, 200);
  const suspects = [good, ...repository.between(good, bad)].map((commit) => {
    const { item, reverts, parents } = repository.read(commit);
    return { ...repository.point(commit), parents, subject: '', item: reverts ? undefined : item };
  });
  it.record({ type: 'suspects-listed', bad, suspects });
}
