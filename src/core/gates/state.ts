import type { Point } from '../green-line/events.js';
import type { GateFailure, GatePurpose } from './events.js';

export interface GatesState {
  running: Map<number, GateRun>;
  lastId: number;
  /** By tree key. */
  verdicts: Map<string, GateVerdict>;
  /** How often each gate failed and then passed on the same tree. */
  flaky: Map<string, number>;
  /** The latest verdict on the goal, from its command or from the reviewer. */
  goal?: { key: string; failure?: GateFailure };
  /** In a goal: the gates that have not passed on the green line yet, and so may fail. Until the first verdict, all. */
  excused?: readonly string[];
  /** `isSuspect`: the regression check failed on the green line, and has not passed since. */
  regression: { passedAt: string; landingsSince: number; isSuspect: boolean };
  /** The last tip of the green line that passed with nothing reused. */
  lastFreshCommit?: string;
  /** Set once this tree passed in a reused checkout and failed in a new one. From then on, no gate run reuses any. */
  disagreement?: { key: string };
}

export interface GateRun {
  id: number;
  purpose: GatePurpose;
  point: Point;
  items: readonly string[];
  host?: string;
  startedAt: number;
  isCancelled: boolean;
}

export type GateVerdict =
  | { isGreen: true; excused?: readonly string[]; reused?: readonly string[] }
  | { isGreen: false; reds: number; failure: GateFailure };

export function newGatesState(base: string): GatesState {
  return {
    running: new Map(),
    lastId: 0,
    verdicts: new Map(),
    flaky: new Map(),
    regression: { passedAt: base, landingsSince: 0, isSuspect: false },
  };
}
