import type { ManualResolution } from '../conflicts/events.js';
import type { End } from '../run/events.js';
import type { PublishError, PullRequest, RemoteRelation } from './events.js';

/** The branch on the remote that has the target's name. */
export interface RemoteState {
  /** Its tip when last fetched: null if it does not exist, and absent before the first fetch. */
  commit?: string | null;
  /** This supervisor has fetched it. */
  isSeen: boolean;
  relation: RemoteRelation;
  /** The last commit of the remote's branch that the green line contained. */
  accepted?: string;
  conflicts?: readonly string[];
  resolution?: ManualResolution;
  /** The last commit that the target followed to, until it is pushed or the remote moves. */
  due?: string;
  sync: RetryState<{ push?: string }>;
  pullRequest?: PullRequest;
  update: RetryState<ReportedState>;
  /** What the pull request's report last described. */
  reported?: ReportedState;
}

/** The pull request's report is sent again when one of these changes. */
export interface ReportedState {
  commit: string | null | undefined;
  parked: number;
  end?: End['state'];
}

/** Work over the network. One of each kind runs at a time, and is tried again after a back-off. */
export interface RetryState<Request> {
  running?: Request;
  endedAt?: number;
  /**
   * Why the last try failed. `failures` counts the failures in a row, and `isNew` is false if the one before was of
   * the same kind.
   */
  lastError?: PublishError & { failures: number; isNew: boolean };
  /** The tries made since the run has had nothing else to wait for. */
  lastTries?: { count: number; since: number };
}

export function newRemoteState(): RemoteState {
  return { isSeen: false, relation: 'on-line', sync: {}, update: {} };
}
