// Bisects a red batch for each of its failing tests at once. Every run tells of all the tests, so they share the probes.

import { testNames } from '../gates/events.js';
import { isBeingGated } from '../gates/start.js';
import type { State } from '../state.js';

type Chain = State['queue']['chain'];

export interface TestSearch {
  /** By test, the index in the chain of the first candidate on which it fails. */
  found: Map<string, number>;
  /** The indexes to try next, one for each test that is still open and has no probe under way. */
  probes: number[];
  isOver: boolean;
}

/** Each of `tests` fails at the index `red`, and passes on the green line. */
export function searchTests(state: State, gate: string, tests: readonly string[], red: number): TestSearch {
  const { chain } = state.queue;
  const search: TestSearch = { found: new Map(), probes: [], isOver: true };
  for (const test of tests) {
    const fails = chain.slice(0, red).map((candidate) => failsAt(state, candidate, gate, test));
    const bad = [...fails, true].indexOf(true);
    const good = fails.slice(0, bad).lastIndexOf(false);
    if (bad === good + 1) {
      search.found.set(test, bad);
      continue;
    }
    search.isOver = false;
    if (!chain.slice(good + 1, bad).some((candidate) => isBeingGated(state, candidate)))
      search.probes.push(Math.floor((good + bad) / 2));
  }
  return search;
}

/** Undefined where no run has told. A tree that fails in some other way counts as failing, since it is red too. */
function failsAt(state: State, candidate: Chain[number], gate: string, test: string): boolean | undefined {
  const verdict = state.gates.verdicts.get(candidate.key);
  if (verdict?.isGreen) return false;
  if (verdict) return verdict.failure.name !== gate || (testNames(verdict.failure)?.includes(test) ?? true);
  const outcome = candidate.narrowResults?.get(test);
  return outcome && outcome === 'failed';
}
