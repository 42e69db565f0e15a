import type { Point } from '../green-line/events.js';
import type { State } from '../state.js';
import type { GateFailure } from './events.js';
import { confirmedFailure } from './queries.js';
import { isBeingGated } from './start.js';

/** `from` and `to` are indexes. The commit at `to` is to be gated, and speaks for those from `from` on. */
export type Probe =
  | { kind: 'narrow' | 'confirm'; from: number; to: number }
  | { kind: 'found'; failure: GateFailure }
  | { kind: 'wait' };

/**
 * The next step of a bisection. `suspects` are commits, oldest first, of which the last is red. The caller leaves out
 * those that have passed, so the culprit is found once the red commit is the only one left, and has failed twice.
 */
export function nextProbe(
  state: State,
  suspects: readonly Point[],
  maxStep = Number.POSITIVE_INFINITY,
): Probe {
  const last = suspects.length - 1;
  const from = firstUnprobed(state, suspects.slice(0, last), maxStep);
  if (from < last) {
    // One slot cuts the suspects in halves, and two in thirds.
    const share = Math.floor((last - from + 1) / (state.policy.gateWidth + 1));
    return { kind: 'narrow', from, to: from + Math.min(Math.max(share, 1), maxStep) - 1 };
  }
  const red = suspects[last];
  const failure = red && confirmedFailure(state, red);
  // A spare slot need not wait for the earlier probes: if they pass, the second run on the red commit is due next.
  if (!failure) return { kind: 'confirm', from: last, to: last };
  return last === 0 ? { kind: 'found', failure } : { kind: 'wait' };
}

/** A probe speaks for all the commits before it, unless a `maxStep` of 1 asks for a verdict on each. */
export function firstUnprobed(state: State, points: readonly Point[], maxStep: number): number {
  const probed = points.map((point) => isProbed(state, point));
  return maxStep === 1 ? [...probed, false].indexOf(false) : probed.lastIndexOf(true) + 1;
}

export function isProbed(state: State, point: Point): boolean {
  return state.gates.verdicts.has(point.key) || isBeingGated(state, point);
}
