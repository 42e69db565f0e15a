import assert from 'node:assert/strict';
import { failingGates, failsGates, failsRegressionCheck } from '../model/repository.js';
import type { Checker } from './checker.js';

/** Enough for the retries in the queue, then for a suspect's repeats before and after each of its surprises. */
const MAX_RED_RUNS = 30;

/** A red tree is gated a bounded number of times. A green one is gated again only in a new checkout, or as a control. */
export const noTreeIsGatedInVain: Checker = () => {
  const running = new Map<number, string>();
  const greens = new Set<string>();
  const reused = new Set<string>();
  const reds = new Map<string, number>();
  return (fact) => {
    if (fact.type === 'supervisor-started') running.clear();
    if (['supervisor-started', 'item-retried', 'outage-ended'].includes(fact.type)) reds.clear();
    // Work that is suspected of a new failure is run by itself anew.
    if (fact.type === 'suspects-held')
      for (const key of greens) if (key.startsWith('own ')) greens.delete(key);
    if (fact.type === 'gate-started' && fact.purpose !== 'goal' && !fact.purpose.endsWith('control')) {
      const { key } = fact.point;
      if (fact.purpose === 'fresh')
        assert(reused.has(key), 'a tree that passed in a new checkout is gated again');
      const isKnown =
        (greens.has(key) && fact.purpose !== 'fresh') ||
        (reds.get(key) ?? 0) >= MAX_RED_RUNS ||
        [...running.values()].includes(key);
      assert(!isKnown, 'a tree is gated in vain');
      running.set(fact.gate, key);
    }
    if (fact.type !== 'gate-ended') return;
    const key = running.get(fact.gate);
    running.delete(fact.gate);
    if (key && fact.result.verdict === 'green') {
      // A verdict that let a gate or a test fail lapses once that is required.
      greens[fact.result.excused || fact.result.failing ? 'delete' : 'add'](key);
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

const UNSTEADY = ['flaky-gates', 'flaky-tests', 'database-outage', 'old-failures'] as const;

/** Only a gate whose verdict on a tree changes can mislead the search. A gate that a goal excuses does not count. */
export const culpritBrokeTheLine: Checker = ({ repository, faults }) => {
  let search: { good: string; isRegression: boolean };
  const excused = new Set<string>();
  return (fact) => {
    if (fact.type === 'gate-ended' && fact.result.verdict === 'green')
      for (const gate of fact.result.excused ?? []) excused.add(gate);
    if (fact.type === 'search-started') search = fact;
    if (fact.type !== 'search-ended' || !fact.culprit || UNSTEADY.some((fault) => faults.has(fault))) return;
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
    // A side branch may be red by itself, and green once merged. Then a later commit on it is to blame.
    const isHeldByGreen = (parent: string) =>
      repository
        .between(search.good, fact.bad)
        .some((other) => !fails(other) && repository.between(search.good, other).includes(parent));
    assert(
      repository.read(commit).parents.length > 1 || !only || !isToBlame(only) || isHeldByGreen(only),
      'the culprit only inherited the fault',
    );
  };
};
