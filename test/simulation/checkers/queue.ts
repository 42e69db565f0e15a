import assert from 'node:assert/strict';
import { failingGates, failsGates, failsRegressionCheck, keyOf } from '../model/repository.js';
import type { Checker } from './checker.js';

/** A red tree gets one more run to test for flakiness, and a fresh start after a restart or a retry. A green one gets one more only in a new checkout. */
export const noTreeIsGatedTwice: Checker = () => {
  const running = new Map<number, string>();
  const greens = new Set<string>();
  const reused = new Set<string>();
  const reds = new Map<string, number>();
  return (fact) => {
    if (fact.type === 'supervisor-started') running.clear();
    if (fact.type === 'supervisor-started' || fact.type === 'item-retried') reds.clear();
    if (fact.type === 'gate-started' && fact.purpose !== 'goal') {
      const { key } = fact.point;
      if (fact.purpose === 'fresh')
        assert(reused.has(key), 'a tree that passed in a new checkout is gated again');
      const isKnown =
        (greens.has(key) && fact.purpose !== 'fresh') ||
        (reds.get(key) ?? 0) >= 2 ||
        [...running.values()].includes(key);
      assert(!isKnown, 'a tree is gated twice');
      running.set(fact.gate, key);
    }
    if (fact.type !== 'gate-ended') return;
    const key = running.get(fact.gate);
    running.delete(fact.gate);
    if (key && fact.result.verdict === 'green') {
      // A verdict that excused a gate lapses once that gate is required.
      greens[fact.result.excused ? 'delete' : 'add'](key);
      reds.delete(key);
      reused[fact.result.reused ? 'add' : 'delete'](key);
    }
    // What passed with a cache is in doubt once a new checkout has disagreed.
    if (key && fact.result.verdict === 'red' && reused.has(key)) {
      for (const doubted of reused) greens.delete(doubted);
      reused.clear();
    }
    if (key && fact.result.verdict === 'red') reds.set(key, (reds.get(key) ?? 0) + 1);
  };
};

/** Work is good if it merges with the line and passes there. Only two flaky reds in a row may refuse it. */
export const noGoodWorkIsRefused: Checker = ({ repository, faults }) => {
  const work = new Map<string, string | undefined>();
  const trees = new Map<number, string>();
  const reds: string[] = [];
  let line = repository.green;
  return (fact) => {
    if (fact.type === 'supervisor-started') line = repository.green;
    if (fact.type === 'landed') line = fact.landing.point.commit;
    if (fact.type === 'target-joined') line = fact.point.commit;
    if (fact.type === 'remote-joined') line = fact.point?.commit ?? line;
    if (fact.type === 'work-saved') work.set(`attempt-${fact.attempt}`, fact.work?.commit);
    if (fact.type === 'gate-started') trees.set(fact.gate, fact.point.key);
    if (fact.type === 'gate-ended' && fact.result.verdict === 'red') reds.push(trees.get(fact.gate) ?? '');
    if (fact.type !== 'entry-refused' || fact.item === undefined) return;

    const { tree, conflicts } = repository.merge(line, work.get(fact.entry) ?? line);
    if (fact.conflicts)
      return assert(conflicts.length > 0, 'work is refused for a conflict that it does not have');
    const key = keyOf(tree);
    const isUnlucky = faults.has('flaky-gates') && reds.filter((red) => red === key).length >= 2;
    assert(failsGates(tree) || isUnlucky, 'good work is refused');
  };
};

/** Only a flaky gate can mislead the search. A gate that a goal excuses does not count. */
export const culpritBrokeTheLine: Checker = ({ repository, faults }) => {
  let search: { good: string; isRegression: boolean };
  const excused = new Set<string>();
  return (fact) => {
    if (fact.type === 'gate-ended' && fact.result.verdict === 'green')
      for (const gate of fact.result.excused ?? []) excused.add(gate);
    if (fact.type === 'search-started') search = fact;
    if (fact.type !== 'search-ended' || !fact.culprit || faults.has('flaky-gates')) return;
    const fails = (commit: string) =>
      (search.isRegression ? failsRegressionCheck : failsGates)(repository.tree(commit));
    const { commit } = fact.culprit;
    assert(fails(commit), 'the culprit passes');
    const isToBlame = (parent: string) =>
      search.isRegression
        ? fails(parent)
        : failingGates(repository.tree(parent)).some((gate) => !excused.has(gate));
    const suspects = repository.between(search.good, commit);
    const parents = repository.read(commit).parents.filter((parent) => suspects.includes(parent));
    const [only] = parents;
    assert(
      repository.read(commit).parents.length > 1 || !only || !isToBlame(only),
      'the culprit only inherited the fault',
    );
  };
};
