import type { Event } from '../events.js';
import type { GateFailure } from '../gates/events.js';
import { testNames } from '../gates/events.js';
import type { State } from '../state.js';
import { flakeId } from './state.js';

/** A gate that has not been seen to flake is taken to fail this share of runs, if it is flaky at all. */
const ASSUMED_RATE = 0.3;

/** The accepted chance of believing a flake: from a gate that has shown none yet, and from one that has. */
const UNSEEN_RISK = 0.002;
const KNOWN_RISK = 0.0001;

const MAX_REPEATS = 12;

/** Ruling out a flake that was never seen is worth about as much time as the attempt that it may save. */
export const REPEAT_BUDGET_MS = 10 * 60_000;

export function isFlaky({ flaky }: State, gate: string, test: string | undefined): boolean {
  return flaky.flakes.has(flakeId(gate, test));
}

/** A cautious estimate of how often this failure comes by chance. Undefined unless all that failed is flaky. */
export function flakeRate({ flaky }: State, { name, tests }: GateFailure): number | undefined {
  let rate = 0;
  for (const test of tests ?? [undefined]) {
    const flake = flaky.flakes.get(flakeId(name, test?.name));
    if (!flake) return undefined;
    rate = Math.max(rate, (flake.failures + 2) / (flake.runs + 3));
  }
  return rate;
}

/** How many more times in a row a failure must come, if it is a known flake, before it is believed. */
export function repeatsForKnownFlake(state: State, failure: GateFailure): number | undefined {
  const rate = flakeRate(state, failure);
  return rate === undefined ? undefined : repeatsFor(KNOWN_RISK, rate);
}

/**
 * How many more times in a row a failure must come before it is believed. A gate that has passed `greenRuns` times
 * without a flake is ever less likely to have one, so the number soon falls to one. `affordable` is how many runs
 * there is time for.
 */
export function repeatsNeeded(
  state: State,
  failure: GateFailure,
  greenRuns: number,
  affordable: number,
): number {
  const chanceOfFlaky = (1 - ASSUMED_RATE) ** greenRuns;
  const precaution = Math.min(repeatsFor(UNSEEN_RISK / chanceOfFlaky, ASSUMED_RATE), Math.floor(affordable));
  return repeatsForKnownFlake(state, failure) ?? Math.max(precaution, 1);
}

/** For a tree on which `failure` came `failures` times, and whose next run ended in `next`, or else passed. */
export function noticeFlakes(
  failure: GateFailure,
  { commit, failures, next }: { commit: string; failures: number; next?: GateFailure },
): Event[] {
  const { name } = failure;
  if (!next) return [{ type: 'gate-flaky', name, commit, tests: testNames(failure), failures }];
  if (next.name !== name || !next.isComplete) return [];
  const tests = testNames(failure)?.filter((test) => !testNames(next)?.includes(test));
  return tests?.length ? [{ type: 'gate-flaky', name, commit, tests, failures: 1 }] : [];
}

/** What a new run takes over from the last one. */
export function recallFlakiness({ flaky: { flakes, greenRuns } }: State): Event[] {
  return greenRuns > 0 ? [{ type: 'flakiness-recalled', flakes: [...flakes.values()], greenRuns }] : [];
}

function repeatsFor(risk: number, rate: number): number {
  return Math.min(Math.max(Math.ceil(Math.log(risk) / Math.log(rate)), 1), MAX_REPEATS);
}
