import type { Attempt } from '../attempts/state.js';
import type { Point } from '../green-line/events.js';
import type { PlanChange } from '../plan/state.js';
import type { Conflict } from './events.js';

export interface QueueState {
  /** Entries with no candidate yet, oldest first. */
  waiting: QueueEntry[];
  /** Candidates, each on top of the one before, the first on top of the green line. */
  chain: Candidate[];
  isBuilding: boolean;
  /** The size of the next batch. It halves after a red batch and doubles after a green one. */
  window: number;
}

/** Something that waits to land: an attempt's work, or the fleet's change to the plan and signs. */
export type QueueEntry = { id: string; conflict?: Conflict & { isCertain: boolean } } & (
  | { kind: 'item'; attempt: Attempt; isAlone: boolean }
  | { kind: 'plan-change'; change: PlanChange }
);

export interface Candidate extends Point {
  entry: QueueEntry;
}
