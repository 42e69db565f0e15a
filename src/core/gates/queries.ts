import type { Point } from '../green-line/events.js';
import type { State } from '../state.js';
import type { GateFailure } from './events.js';

export function isGreen(state: State, { key }: Point): boolean {
  return state.gates.verdicts.get(key)?.isGreen === true;
}

/** A goal's line counts as green while the gates that it has yet to fix are red. */
export function passesEveryGate(state: State): boolean {
  return isGreen(state, state.line) && !state.gates.excused?.length;
}

/** One red may be a flaky gate. Two on the same tree are believed. */
export function confirmedFailure(state: State, { key }: Point): GateFailure | undefined {
  const verdict = state.gates.verdicts.get(key);
  return verdict?.isGreen === false && verdict.reds >= 2 ? verdict.failure : undefined;
}

/** The regression check's verdicts are kept beside the gates', under keys of their own. */
export function regressionPoint({ commit, key }: Point): Point {
  return { commit, key: `regression ${key}` };
}

export function isRegressionSuspected(state: State): boolean {
  return state.gates.regression.isSuspect && !isGreen(state, regressionPoint(state.line));
}
