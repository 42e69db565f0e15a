import type { Culprit, Suspect } from './events.js';

/** What it takes to make a red green line pass again, or to take landings back. */
export interface RepairState {
  /** The last tip of the green line that passed the gates before others' commits joined it. */
  lastGreenCommit?: string;
  search?: Search;
  /** The item of the latest reset, until that lands. */
  resetItem?: string;
}

/** The search for the commit that made `bad` red. */
export interface Search {
  good: string;
  bad: string;
  /** `bad` fails the regression check rather than the gates. */
  isRegression: boolean;
  isRunning: boolean;
  /** Absent until git has listed them, and again once the search is over. */
  suspects?: readonly Suspect[];
  culprit?: Culprit;
}
