import type { GateFailure } from '../gates/events.js';
import type { RedVerdict } from '../gates/state.js';

export interface OutageState {
  /** The controls that have failed in a row. Any pass of that gate on this machine clears it. */
  failedControl?: RedVerdict & { endedAt: number; isRegression: boolean };
  current?: Outage;
  /** A service has failed in an attempt, and no control has ended since. */
  isServiceInDoubt?: boolean;
  /** By item: the attempts that a service's death has cut short since the last outage. */
  serviceDeaths?: Map<string, number>;
  /** The attempts whose check has failed since the gates last passed, each with the highest gate run number then. */
  failedChecks: Map<number, number>;
}

export interface Outage {
  failure: GateFailure;
  /** The green line's tip, and the run's time alive, when it was declared. */
  commit: string;
  aliveMs: number;
  /** How many controls had failed by then. */
  reds: number;
}
