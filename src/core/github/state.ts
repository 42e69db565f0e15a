import type { RetryState } from '../publish/state.js';
import type { Feedback, Review } from './events.js';

/** The run's issues, and what has come back on its pull request. */
export interface GitHubState {
  sync: RetryState<SyncPoint>;
  /** Where the run stood when this supervisor's last successful sync began. */
  synced?: SyncPoint;
  /** When the first of the failures in a row ended. */
  failingSince?: number;
  /** When a rate limit lifts. */
  limitedUntil?: number;
  /** When each of the fleet's comments was settled, by its key. */
  settled: Map<string, number>;
  /** GitHub's ids of the comments that have been passed on to an item. */
  taken: Set<string>;
  /** By item. An entry outlasts its item, so that nothing becomes an item twice. */
  feedback: Map<string, Feedback>;
  /** The issue that each part of a split belongs to, by the part's id. */
  parts: Map<string, number>;
  review?: Review;
}

export interface SyncPoint {
  line: string;
  pushed: string | null | undefined;
  /** Its URL, if the run takes feedback from it. */
  pullRequest: string | undefined;
}

export function newGitHubState(): GitHubState {
  return { sync: {}, settled: new Map(), taken: new Set(), feedback: new Map(), parts: new Map() };
}
