import type { Point } from '../green-line/events.js';
import type { GateFailure, GatePurpose, GreenResult, TestSelection } from './events.js';

export interface GatesState {
  running: Map<number, GateRun>;
  lastId: number;
  /** How many of the runs up to `lastId` were narrow. */
  narrowRuns: number;
  /** By tree key. */
  verdicts: Map<string, GateVerdict>;
  /** The latest run to start of those that passed on this machine. `unproven`: the gates that it did not pass in full. */
  lastPass?: { id: number; unproven: readonly string[] };
  /** By gate, the tests that fail on the green line and may go on failing. Absent until the line's first verdict. */
  knownFailures?: Map<string, readonly string[]>;
  /** By gate, the known failures as they were before any was fixed. */
  firstKnownFailures: Map<string, readonly string[]>;
  /** Attempts that started before this time have a base that might not pass today's gates. */
  basesPassSince: number;
  /** The last tip of the green line that passed. */
  passedAt?: string;
  /** For each gate that was skipped there, the last tip on which it ran. */
  skippedSince: Map<string, string>;
  /** By gate, the longest that it has taken in a green run, without its wait for a slot. */
  longestPassMs: Map<string, number>;
  /** The gates whose output has been read as test results. */
  testGates: Set<string>;
  /** The latest verdict on the goal, from its command or from the reviewer. */
  goal?: { key: string; failure?: GateFailure };
  /** In a goal: the gates that have not passed on the green line yet, and so may fail. Until the first verdict, all. */
  excused?: readonly string[];
  /** `isSuspect`: the regression check failed on the green line, and has not passed since. */
  regression: { passedAt: string; landingsSince: number; isSuspect: boolean; lastPassId?: number };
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
  /** The queue entry of the suspect that the run is for. */
  suspect?: string;
  /** For a narrow run. */
  only?: TestSelection;
  startedAt: number;
  isCancelled: boolean;
}

export type GreenVerdict = { isGreen: true } & Pick<
  GreenResult,
  'excused' | 'reused' | 'skipped' | 'failing'
>;

export interface RedVerdict {
  isGreen: false;
  /** Runs in a row that failed. */
  reds: number;
  /** The latest run's. */
  failure: GateFailure;
  durationMs: number;
  /** The highest gate run number when the first of them ended. A run with a higher one started after the failure. */
  since: number;
}

export type GateVerdict = GreenVerdict | RedVerdict;

export function newGatesState(base: string): GatesState {
  return {
    running: new Map(),
    lastId: 0,
    narrowRuns: 0,
    verdicts: new Map(),
    firstKnownFailures: new Map(),
    basesPassSince: 0,
    skippedSince: new Map(),
    longestPassMs: new Map(),
    testGates: new Set(),
    regression: { passedAt: base, landingsSince: 0, isSuspect: false },
  };
}
