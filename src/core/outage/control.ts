import type { Event } from '../events.js';
import { isGreen } from '../gates/queries.js';
import { startGate } from '../gates/start.js';
import type { State } from '../state.js';

/** Checks a commit that has passed before, to learn whether a failure comes without any change to the code. */
export function startControl(state: State, isRegression = false): Event[] {
  const commit = isRegression ? state.gates.regression.passedAt : controlCommit(state);
  const purpose = isRegression ? 'regression-control' : 'control';
  return commit === undefined ? [] : startGate(state, purpose, { commit, key: 'control' }, []);
}

/** Undefined until something has passed. */
export function controlCommit(state: State): string | undefined {
  const { gates, line } = state;
  if (isGreen(state, line)) return line.commit;
  // The tip passed only with caches, so its control is the last one that needed none.
  return gates.disagreement?.key === line.key ? gates.lastFreshCommit : gates.passedAt;
}
