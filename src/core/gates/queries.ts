import { repeatsNeeded } from '../flaky/rules.js';
import type { Point } from '../green-line/events.js';
import type { State } from '../state.js';
import type { GateFailure } from './events.js';
import type { GateRun, RedVerdict } from './state.js';

export function isGreen(state: State, { key }: Point): boolean {
  return state.gates.verdicts.get(key)?.isGreen === true;
}

/** A goal's line counts as green while the gates that it has yet to fix are red. */
export function passesEveryGate(state: State): boolean {
  return isGreen(state, state.line) && !state.gates.excused?.length;
}

export function redVerdict(state: State, { key }: Point): RedVerdict | undefined {
  const verdict = state.gates.verdicts.get(key);
  return verdict?.isGreen === false ? verdict : undefined;
}

/** All work waits for the verdict on a commit of the green line, and often the user does too. */
const LINE_REPEAT_BUDGET_MS = 20_000;

/** For commits of the green line. One red may be a flake, so a failure is believed only once it has repeated. */
export function confirmedFailure(state: State, point: Point): GateFailure | undefined {
  const verdict = redVerdict(state, point);
  if (!verdict) return undefined;
  const { failure, reds, durationMs } = verdict;
  const affordable = LINE_REPEAT_BUDGET_MS / Math.max(durationMs, 1);
  return reds > repeatsNeeded(state, failure, state.flaky.greenRuns, affordable) ? failure : undefined;
}

/** Whether the gate has passed in full, on this machine, in a run that started after the one numbered `since`. */
export function hasPassedSince({ gates: { lastPass } }: State, gate: string, since: number): boolean {
  return lastPass !== undefined && lastPass.id > since && !lastPass.unproven.includes(gate);
}

export function isRunning(state: State, matches: (run: GateRun) => boolean): boolean {
  return [...state.gates.running.values()].some(matches);
}

/** The regression check's verdicts are kept beside the gates', under keys of their own. */
export function regressionPoint({ commit, key }: Point): Point {
  return { commit, key: `regression ${key}` };
}

export function isRegressionSuspected(state: State): boolean {
  return state.gates.regression.isSuspect && !isGreen(state, regressionPoint(state.line));
}
