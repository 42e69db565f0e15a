import type { Event } from '../events.js';
import { flakeRate, isFlaky } from '../flaky/rules.js';
import { nextProbe } from '../gates/bisect.js';
import type { GateFailure } from '../gates/events.js';
import { testNames } from '../gates/events.js';
import { isGreen, redVerdict } from '../gates/queries.js';
import { startNarrowRun } from '../gates/start.js';
import type { RedVerdict } from '../gates/state.js';
import type { Point } from '../green-line/events.js';
import { probe } from '../queue/probe.js';
import { itemOf } from '../queue/queries.js';
import type { State } from '../state.js';
import type { HeldSuspect } from './events.js';
import { hintedBy } from './hints.js';
import { ownTree, withTests } from './queries.js';
import { searchTests } from './search-tests.js';

/** How often a batch is gated again before it is searched, when only flaky tests failed, or a flaky gate that names none. */
const RETRIES = { tests: 3, gate: 1 };

/** Works out which candidates made the chain red, and holds them out of it. `firstRed` is an index in the chain. */
export function locateSuspects(state: State, firstRed: number): Event[] {
  const { chain } = state.queue;
  const verdict = verdictAt(state, firstRed);
  if (!verdict) return [];
  const { failure, reds } = verdict;
  const retries = flakeRate(state, failure) === undefined ? 0 : RETRIES[failure.tests ? 'tests' : 'gate'];
  if (reds <= retries) return probe(state, 'retest', firstUnlanded(state), firstRed);

  // With `batch: 1` every commit gets a verdict of its own, which leaves nothing to work out.
  const byTests =
    state.policy.batch > 1 || firstRed === 0 ? locateByTests(state, lastRedLike(state, firstRed)) : undefined;
  if (byTests) return byTests;
  if (firstRed === 0) return hold(chain[0], [suspectAt(state, 0, 'gate', suspiciousTests(state, failure))]);
  const next = nextProbe(state, chain.slice(0, firstRed + 1), state.policy.batch);
  return next.kind === 'narrow' ? probe(state, 'bisect', next.from, next.to) : [];
}

/** The last candidate that fails the same gate with named tests. Its failures include those of the candidates before it. */
export function lastRedLike(state: State, firstRed: number): number {
  const first = verdictAt(state, firstRed)?.failure;
  if (!first?.tests || state.policy.batch === 1) return firstRed;
  return state.queue.chain.findLastIndex((candidate) => {
    const failure = redVerdict(state, candidate)?.failure;
    return failure?.name === first.name && failure.tests !== undefined;
  });
}

/** Undefined where the tests lead to no candidate, so that only a bisection is left. */
function locateByTests(state: State, red: number): Event[] | undefined {
  const { chain } = state.queue;
  const [tip, verdict] = [chain[red], verdictAt(state, red)];
  if (!tip || !verdict?.failure.tests) return undefined;
  const failure = withTests(verdict.failure, suspiciousTests(state, verdict.failure));
  const from = firstUnlanded(state);
  const open = chain.slice(from, red + 1).filter(({ entry }) => !entry.wasCleared && ownTree(state, entry));

  const blamed = new Map<number, { foundBy: HeldSuspect['foundBy']; tests: string[] }>();
  const blame = (index: number, foundBy: HeldSuspect['foundBy'], test: string): void => {
    const before = blamed.get(index);
    blamed.set(index, { foundBy: before?.foundBy ?? foundBy, tests: [...(before?.tests ?? []), test] });
  };
  const attempts = open.flatMap(({ entry }) => (entry.kind === 'item' ? [entry.attempt] : []));
  let unexplained: string[] = [];
  for (const test of failure.tests ?? []) {
    const hinted = hintedBy(state, test, attempts);
    for (const { item } of hinted)
      blame(
        chain.findIndex(({ entry }) => itemOf(entry) === item),
        'files',
        test.name,
      );
    if (hinted.length === 0) unexplained.push(test.name);
  }

  const outcomes = tip.narrowResults;
  const isNarrow =
    failure.runner !== undefined &&
    unexplained.some((test) => (outcomes?.get(test) ?? 'failed') === 'failed');
  if (isNarrow) {
    const toRun = withTests(failure, unexplained);
    if (unexplained.some((test) => !outcomes?.has(test))) return startNarrowRun(state, toRun, tip);
    unexplained = unexplained.filter((test) => outcomes?.get(test) === 'failed');
  } else if (blamed.size > 0) {
    // One fault often breaks many tests. The next batch will show whether the others had a cause of their own.
    unexplained = [];
  } else if (verdict.reds === 1 && unexplained.every((test) => outcomes?.get(test) === 'passed')) {
    return probe(state, 'retest', from, red);
  }

  const { found, probes, isOver } = searchTests(state, failure.name, unexplained, red);
  const [index] = probes;
  const next = index === undefined ? undefined : chain[index];
  if (index !== undefined && next)
    return isNarrow
      ? startNarrowRun(state, withTests(failure, unexplained), next)
      : probe(state, 'bisect', from, index);
  if (!isOver) return [];
  for (const [test, at] of found)
    if (open.some((candidate) => candidate === chain[at])) blame(at, 'search', test);
  // Directly on the green line, a candidate's own red run is better evidence than a search.
  if (blamed.size === 0 || (red === 0 && blamed.get(0)?.foundBy === 'search')) return undefined;
  return hold(
    tip,
    [...blamed].map(([at, { foundBy, tests }]) => suspectAt(state, at, foundBy, tests)),
  );
}

/** The failing tests, less the flaky ones if there are others. */
function suspiciousTests(state: State, failure: GateFailure): string[] | undefined {
  const tests = testNames(failure);
  const steady = tests?.filter((test) => !isFlaky(state, failure.name, test));
  return steady?.length ? steady : tests;
}

function suspectAt(
  state: State,
  index: number,
  foundBy: HeldSuspect['foundBy'],
  tests?: string[],
): HeldSuspect {
  const entry = state.queue.chain[index]?.entry;
  return { entry: entry?.id ?? '', item: entry && itemOf(entry), tests, foundBy };
}

function hold(red: Point | undefined, suspects: HeldSuspect[]): Event[] {
  return red ? [{ type: 'suspects-held', key: red.key, suspects }] : [];
}

function verdictAt(state: State, index: number): RedVerdict | undefined {
  const candidate = state.queue.chain[index];
  return candidate && redVerdict(state, candidate);
}

/** The index after the candidates that have passed, and are landing or about to. */
function firstUnlanded(state: State): number {
  const { chain } = state.queue;
  const firstRed = chain.findIndex((candidate) => redVerdict(state, candidate));
  return chain.slice(0, firstRed).findLastIndex((candidate) => isGreen(state, candidate)) + 1;
}
