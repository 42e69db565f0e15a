import type { ManualResolution } from '../conflicts/events.js';
import type { Landing, Point, Relation } from './events.js';

export interface GreenLine extends Point {
  /** The tip merged others' commits, from the target or the remote. */
  isJoin: boolean;
  tag?: string;
  /** How many items have landed in this run. */
  landings: number;
  /** The line moves by one landing or join at a time. */
  move?: { kind: 'landing'; landing: Landing } | { kind: 'join' };
}

export interface TargetBranch {
  name: string;
  /** Where we last saw it. */
  commit: string | null;
  /** The last commit there that we accepted. A target that no longer holds it was rewritten. */
  accepted: string | null;
  relation: Relation;
  /** The files in which its new commits conflict with the line. */
  conflicts?: readonly string[];
  resolution?: ManualResolution;
  /** Why it could not be moved to `commit`. */
  held?: { commit: string; reason: string };
}
