import type { AttemptResult } from '../../core/attempts/conclude.js';
import type { Attempt } from '../../core/attempts/state.js';
import type { TestList } from '../../core/blame/vanished-tests.js';
import type { GateResult } from '../../core/gates/events.js';
import type { GateRun } from '../../core/gates/state.js';
import type { ItemState } from '../../core/plan/state.js';
import type { SlotUse } from '../../process/types.js';

/**
 * Carries out what the core placed on a machine: this one, or a remote worker's. Progress goes to the recorder on
 * the way. An aborted attempt still saves its work before it settles.
 */
export interface Runner {
  attempt(attempt: Attempt, itemState: ItemState, signal: AbortSignal): Promise<AttemptResult>;
  /** Takes up an attempt that a dead supervisor left. */
  recover(attempt: Attempt, itemState: ItemState, signal: AbortSignal): Promise<AttemptResult>;
  gate(gate: GateRequest, signal: AbortSignal): Promise<GateOutcome>;
}

export interface GateOutcome {
  result: GateResult;
  /** The tests by name, which stay on the machine that ran them. */
  lists?: TestList[];
}

export type GateRequest = Pick<GateRun, 'id' | 'purpose' | 'point' | 'items' | 'host'>;

/** The other machines of a run that has any. */
export interface Hosts {
  readonly runner: Runner;
  /** Lets them join and leave, until `signal` is aborted. */
  serve(signal: AbortSignal): Promise<void>;
  slots(): SlotUse[];
}
