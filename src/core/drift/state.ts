import type { Failure } from '../attempts/outcome.js';
import type { Drift } from './events.js';

export type NoticedDrift = Drift & { at: number; note?: string };

export interface DriftState {
  noticed: NoticedDrift[];
  tallies: DriftTallies;
}

/** The tallies that drift is read from. Each starts again once its signal has been raised. */
export interface DriftTallies {
  failuresSinceLanding: { item: string; reason: string }[];
  /** How the latest items ended, oldest first. */
  recent: { item: string; isParked: boolean }[];
  failures: Map<string, CommonFailure>;
  followUps: string[];
  landings: number;
  lastLandingAt?: number;
  /** The item whose landing had each shape. */
  shapes: Map<string, string>;
  undone?: { item: string; by: string };
  specsDigest?: string;
  changedSpecs: string[];
  /** The tree on which the goal's failure last raised drift. */
  goalKey?: string;
  unreviewed: string[];
}

export interface CommonFailure {
  failure: Failure;
  items: Set<string>;
  isNoticed: boolean;
  /** The item that is to fix it. */
  fix?: string;
}

export function newTallies(): DriftTallies {
  return {
    failuresSinceLanding: [],
    recent: [],
    failures: new Map(),
    followUps: [],
    landings: 0,
    shapes: new Map(),
    changedSpecs: [],
    unreviewed: [],
  };
}
