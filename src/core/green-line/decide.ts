import type { Event } from '../events.js';
import {
  hasPassedSince,
  isGreen,
  isRegressionSuspected,
  isRunning,
  redVerdict,
  regressionPoint,
} from '../gates/queries.js';
import { startGate } from '../gates/start.js';
import type { RedVerdict } from '../gates/state.js';
import { controlCommit, startControl } from '../outage/control.js';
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
  const red = redVerdict(state, line);
  // A new tip gets one run even in an outage, since the user's commit may have ended that.
  if (state.outage.failedControl || state.outage.current)
    return red || isGreen(state, line) ? [] : startGate(state, 'line', line, []);
  const failure = lineFailure(state);
  if (failure) return decideRedLine(state, failure);
  if (red && lacksControl(state, red)) return startControl(state);
  if (!isGreen(state, line)) return startGate(state, red ? 'retest' : 'line', line, []);
  if (isRegressionSuspected(state))
    return regressionLacksControl(state) ? startControl(state, true) : checkRegression(state);

  const fix = openFix(state);
  if (fix) return [{ type: 'item-withdrawn', item: fix.item.id, reason: 'the gates pass again' }];
  return isRegressionDue(state, policy.regression?.every) ? checkRegression(state) : [];
}

/** A red tip is blamed on its new commits only if the last green one passes between its first red run and its second. */
function lacksControl(state: State, { reds, failure, since }: RedVerdict): boolean {
  return reds === 1 && controlCommit(state) !== undefined && !hasPassedSince(state, failure.name, since);
}

function regressionLacksControl(state: State): boolean {
  const red = redVerdict(state, regressionPoint(state.line));
  const { lastPassId } = state.gates.regression;
  return red?.reds === 1 && lastPassId !== undefined && lastPassId <= red.since;
}

export function isRegressionDue(state: State, landings: number | undefined): boolean {
  const { policy, line } = state;
  const { regression } = state.gates;
  if (!policy.regression || policy.isResetOnly || isGreen(state, regressionPoint(line))) return false;
  return regression.landingsSince >= (landings ?? 1);
}

/** Starts the regression check unless one is running: it is slow, and several landings may pass meanwhile. */
export function checkRegression(state: State): Event[] {
  return isRunning(state, ({ purpose }) => purpose === 'regression') || state.run.ending
    ? []
    : startGate(state, 'regression', regressionPoint(state.line), []);
}
