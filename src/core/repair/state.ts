import type { Culprit } from './events.js';

/** What it takes to make a red green line pass again, or to take landings back. */
export interface RepairState {
  /** The last tip of the green line that passed the gates before others' commits joined it. */
  lastGreenCommit?: string;
  /** The search for the commit that made `bad` red. */
  search?: { bad: string; isRunning: boolean; culprit?: Culprit };
  /** The item of the latest reset, until that lands. */
  resetItem?: string;
}
