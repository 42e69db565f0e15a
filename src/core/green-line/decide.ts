import type { Event } from '../events.js';
import { isGreen, isRegressionSuspected, regressionPoint } from '../gates/queries.js';
import { startGate } from '../gates/start.js';
import { decideRedLine } from '../repair/decide.js';
import { openFix } from '../repair/queries.js';
import type { State } from '../state.js';
import { lineFailure } from './queries.js';

/** Merges the user's commits into the green line, gates its tip, and has a red tip fixed. */
export function decideLine(state: State): Event[] {
  const { line, target, policy } = state;
  if (state.run.ending?.state === 'stopped' || line.move) return [];
  if (target.relation === 'ahead' && target.commit !== null && !target.conflicts) {
    return [{ type: 'join-started', commit: target.commit }];
  }
  const failure = lineFailure(state);
  if (failure) return decideRedLine(state, failure);
  if (!isGreen(state, line))
    return startGate(state, state.gates.verdicts.has(line.key) ? 'retest' : 'line', line, []);
  if (isRegressionSuspected(state)) return checkRegression(state);

  const fix = openFix(state);
  if (fix) return [{ type: 'item-withdrawn', item: fix.item.id, reason: 'the gates pass again' }];
  return isRegressionDue(state, policy.regression?.every) ? checkRegression(state) : [];
}

export function isRegressionDue(state: State, landings: number | undefined): boolean {
  const { policy, line } = state;
  const { regression } = state.gates;
  if (!policy.regression || policy.isResetOnly || isGreen(state, regressionPoint(line))) return false;
  return regression.landingsSince >= (landings ?? 1);
}

/** Starts the regression check unless one is running: it is slow, and several landings may pass meanwhile. */
export function checkRegression(state: State): Event[] {
  const isRunning = [...state.gates.running.values()].some(({ purpose }) => purpose === 'regression');
  return isRunning || state.run.ending ? [] : startGate(state, 'regression', regressionPoint(state.line), []);
}
