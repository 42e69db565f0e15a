import type { Event, EventOf } from '../events.js';
import { nextProbe } from '../gates/bisect.js';
import { isGreen, isRunning, regressionPoint } from '../gates/queries.js';
import { startGate } from '../gates/start.js';
import type { State } from '../state.js';
import type { Suspect } from './events.js';

/** Finds the commit that made the green line red, by ordinary gate runs. */
export function decideSearch(state: State): Event[] {
  const { search } = state.repair;
  if (!search?.suspects) return [];
  const suspects = openSuspects(state);
  const [first] = suspects;
  if (!first) {
    const isCancelled = search.suspects.length > 0;
    return endSearch(state, { bad: search.bad, isCancelled });
  }
  const next = nextProbe(state, suspects);
  if (next.kind === 'wait') return [];
  if (next.kind !== 'found') return startGate(state, 'search', suspects[next.to] ?? first, []);
  const { commit, subject, item } = first;
  const culprit = commit === search.good ? undefined : { commit, subject, item };
  return endSearch(state, { bad: search.bad, culprit, isCancelled: false });
}

/**
 * The commits that may still be the culprit: the first red one, last, and its ancestors that no green commit holds.
 * None, once the search is of no more use.
 */
export function openSuspects(state: State): Suspect[] {
  const { search } = state.repair;
  if (!search?.suspects || state.run.ending || search.bad !== state.line.commit) return [];
  const { good, isRegression } = search;
  const all = search.suspects.map((suspect) =>
    isRegression ? { ...suspect, ...regressionPoint(suspect) } : suspect,
  );

  // The regression check never ran on the run's first commit. If that fails too, no later commit is to blame.
  const base =
    isRegression && good === state.run.base ? all.find(({ commit }) => commit === good) : undefined;
  if (base && !isGreen(state, base)) return [base];

  const cleared = withAncestors(
    all,
    all.filter((suspect) => suspect.commit === good || isGreen(state, suspect)),
  );
  const open = all.filter(({ commit }) => !cleared.has(commit));
  const red = open.find(({ key }) => state.gates.verdicts.has(key)) ?? open.at(-1);
  const range = withAncestors(open, red ? [red] : []);
  return open.filter(({ commit }) => range.has(commit));
}

function withAncestors(parentsFirst: Suspect[], tips: Suspect[]): Set<string> {
  const commits = new Set(tips.map(({ commit }) => commit));
  for (const { commit, parents } of parentsFirst.toReversed())
    if (commits.has(commit)) for (const parent of parents) commits.add(parent);
  return commits;
}

/** Waits until the search's gate runs have stopped, since they take their kind of check from it. */
function endSearch(state: State, result: Omit<EventOf<'search-ended'>, 'type' | 'at'>): Event[] {
  const isProbing = isRunning(state, ({ purpose }) => purpose === 'search');
  return isProbing ? [] : [{ type: 'search-ended', ...result }];
}
