import assert from 'node:assert/strict';
import { failingGates, failsUntil, GATES } from '../model/repository.js';
import type { Checker } from './checker.js';
import { newTip } from './green-tip.js';

/** The simulated reviewer is never wrong, so a goal without `until` is held to the same condition. */
export const achievedMeansConditionHolds: Checker = (world) => {
  const { repository, mission } = world;
  let target = repository.target;
  return (fact) => {
    if (fact.type === 'target-moved' || fact.type === 'target-followed') target = fact.commit ?? target;
    if (fact.type !== 'run-ended' || fact.end.state !== 'achieved' || !mission) return;
    const tree = repository.tree(target);
    assert.deepEqual(failingGates(tree), [], 'achieved, with a red gate on the target');
    if (mission.kind === 'goal' || world.policy.until !== undefined)
      assert(!failsUntil(tree), 'achieved, and the condition fails on the target');
  };
};

/** Outside a goal no gate is excused at all. Known failures have a checker of their own. */
export const passedGateStaysRequired: Checker = ({ repository, mission, faults }) => {
  const required = new Set<string>(mission?.kind === 'goal' ? [] : GATES);
  const trees = new Map<number, string>();
  const passes = new Map<string, string[]>();
  let line = repository.point(repository.green).key;
  return (fact) => {
    if (fact.type === 'gate-started' && fact.purpose !== 'goal') trees.set(fact.gate, fact.point.key);
    if (fact.type === 'gate-ended' && fact.result.verdict === 'green' && trees.has(fact.gate)) {
      const { excused = [] } = fact.result;
      passes.set(
        trees.get(fact.gate),
        GATES.filter((gate) => !excused.includes(gate)),
      );
    }
    line = newTip(fact)?.key ?? line;
    for (const gate of passes.get(line) ?? []) required.add(gate);

    if (fact.type !== 'landing-started' && (fact.type !== 'fleet-moves' || fact.branch !== 'target')) return;
    const commit = fact.type === 'landing-started' ? fact.landing.point.commit : fact.to;
    // The target may still be catching up with commits that landed before the gate first passed.
    if (fact.type === 'fleet-moves' && repository.point(commit).key !== line) return;
    const red = failingGates(repository.tree(commit)).filter((gate) => required.has(gate));
    assert.deepEqual(
      red.filter((gate) => gate !== 'test' || !faults.has('old-failures')),
      [],
      'a gate that has passed on the green line is excused',
    );
  };
};

export const fruitlessRoundsAreBounded: Checker = (world) => {
  let line = world.repository.point(world.repository.green).key;
  let rounds = 0;
  return (fact) => {
    const tip = newTip(fact)?.key ?? line;
    if (tip !== line) rounds = 0;
    line = tip;
    // Running the command again after an end grants the rounds anew. A crash does not.
    if (fact.type === 'run-ended') rounds = 0;
    if (fact.type !== 'round-started') return;
    rounds += 1;
    assert(rounds <= 1 + (world.policy.limits.replans ?? 0), 'too many rounds land nothing');
  };
};
