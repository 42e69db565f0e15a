import type { GateFailure } from '../gates/events.js';
import type { Point } from '../green-line/events.js';
import type { HeldSuspect } from './events.js';

/** A queue entry that is held out of the chain, and checked by itself while the rest go on. */
export interface Suspicion {
  /** `history`: the item's earlier work failed these tests. */
  foundBy: HeldSuspect['foundBy'] | 'history';
  /** What it is suspected of. Once it has failed by itself, the latest such failure. */
  failure: GateFailure;
  /** All the tests that have been seen to fail with it. Any other is a new failure, which needs a new control. */
  seenTests: readonly string[];
  /** The work on its own base, where that tells more than `merged` does. */
  own?: CheckedTree;
  /** The candidate that failed directly on the green line. Only a suspect that was found by a gate has one. */
  merged?: CheckedTree;
  /** The one of the two that is being checked. */
  point: CheckedTree;
  /** Only the failing tests are run. */
  isNarrow: boolean;
  /** A control counts if it started after the gate run with this number. */
  since: number;
  /** What the narrow run without the work has shown since then. `absent`: the work brings the tests itself. */
  narrowControl?: 'passed' | 'absent';
  /** Failures in a row on `point`. */
  reds: number;
  /** Of its latest run. */
  durationMs: number;
  /** How often it has failed in a way that had not been seen yet. */
  surprises: number;
  isCleared: boolean;
}

export interface CheckedTree extends Point {
  /** The same without the work. */
  parent: string;
}
