import type { Offer } from '../conflicts/events.js';
import type { End } from '../run/events.js';
import type { PullRequest, RemoteRelation, Trouble } from './events.js';

/** The target's namesake on the remote. */
export interface Remote {
  /** Where we last saw it: null if it does not exist, and absent before the first look. */
  commit?: string | null;
  /** This supervisor has seen it. */
  isSeen: boolean;
  relation: RemoteRelation;
  /** The last commit there that the line held. */
  accepted?: string;
  conflicts?: string[];
  resolution?: Offer;
  /** The last commit that the target followed to, until it is pushed or the remote moves. */
  due?: string;
  sync: Errand<{ push?: string }>;
  pullRequest?: PullRequest;
  update: Errand<News>;
  /** What the pull request's report tells of. */
  reported?: News;
}

/** What makes a report worth sending again. */
export interface News {
  commit: string | null | undefined;
  parked: number;
  end?: End['state'];
}

/** Work over the network. One of each kind runs at a time, and is tried again after a back-off. */
export interface Errand<Cargo> {
  running?: Cargo;
  endedAt?: number;
  /** `failures` in a row, and `isNew` unless the one before was of the same kind. */
  trouble?: Trouble & { failures: number; isNew: boolean };
  /** Since the run began to wait for nothing else. */
  lastTries?: { count: number; since: number };
}

export function newRemote(): Remote {
  return { isSeen: false, relation: 'on-line', sync: {}, update: {} };
}
