import type { Attempt } from '../attempts/state.js';
import type { Point } from '../green-line/events.js';
import type { PlanChange } from '../plan/state.js';
import type { Conflict } from './events.js';

/** Something that waits to land: an attempt's work, or the fleet's change to the plan and signs. */
export type QueueEntry = { id: string; conflict?: Conflict & { isCertain: boolean } } & (
  | { kind: 'item'; attempt: Attempt; isAlone: boolean }
  | { kind: 'plan-change'; change: PlanChange }
);

export interface Candidate extends Point {
  entry: QueueEntry;
}
