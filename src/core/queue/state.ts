import type { Attempt } from '../attempts/state.js';
import type { Suspicion } from '../blame/state.js';
import type { Point } from '../green-line/events.js';
import type { PlanChange } from '../plan/state.js';
import type { Conflict } from './events.js';

export interface QueueState {
  /** Entries with no candidate yet, oldest first. */
  waiting: QueueEntry[];
  /** Candidates, each on top of the one before, the first on top of the green line. */
  chain: Candidate[];
  isBuilding: boolean;
  /** Suspects have left the chain, and no batch has started since. */
  isRestUngated?: boolean;
  /** How many batches have passed since one failed named tests. Absent if none has failed. */
  greenStreak?: number;
  /** The size of the next batch. It halves after a red batch that names no tests, and doubles after a green one. */
  window: number;
}

/** Something that waits to land: an attempt's work, or the fleet's change to the plan and signs. */
export type QueueEntry = {
  id: string;
  conflict?: Conflict & { isCertain: boolean };
  suspicion?: Suspicion;
  /** It was suspected and has passed by itself, so hints no longer point to it. */
  wasCleared?: boolean;
} & ({ kind: 'item'; attempt: Attempt; isAlone: boolean } | { kind: 'plan-change'; change: PlanChange });

export interface Candidate extends Point {
  entry: QueueEntry;
  /** By test, what narrow runs on it have shown. */
  narrowResults?: Map<string, TestOutcome>;
}

export type TestOutcome = 'passed' | 'failed' | 'not-run';
