import type { DeepReadonly } from '../../base/deep-readonly.js';
import type { Attempt } from '../attempts/state.js';
import type { ManualResolution } from '../conflicts/events.js';
import type { Submission } from '../owner/events.js';
import type { Reverts } from '../repair/events.js';
import type { ItemName, Revision } from '../scheduler/events.js';
import type { Origin, ParkKind, Sign } from './events.js';
import type { Item } from './item.js';

export interface PlanState {
  /** The plan file, from the repository's top or absolute. Empty for a mission. */
  path: string;
  /** The Taskmaster tag that the run works on, unless that is the file's default. */
  tag?: string;
  /** In file order, then the fleet's own additions. */
  items: Map<string, MutableItemState>;
  /** The items that have not landed, in the order of dispatch. */
  backlog: Set<MutableItemState>;
  index: BacklogIndex;
  /** The plan's items that the fleet has landed. A landing adds to the end, and any other change makes a new list. */
  ticks: Item[];
  /** Rises whenever an item is added, rewritten, reordered, forgotten or taken back. */
  revision: number;
  /** The plan says what depends on what, so the scheduler need not. */
  declaresOrder: boolean;
  signs: Sign[];
  /** The texts of the signs that have reached the user's signs file. */
  writtenSigns: Set<string>;
  /** The fleet's changes to the plan and the signs that the user's files do not hold yet, oldest first. */
  changes: Map<string, PlanChange>;
  lastChange: number;
}

/** Spares each step a scan of the backlog. It only narrows down where to look: the rules still judge each item. */
export interface BacklogIndex {
  byId: Map<string, IndexedItem>;
  /** In the order of dispatch. Every item that could start is here. */
  unblocked: MutableItemState[];
  /** Lowest first. */
  stages: Map<number, Set<MutableItemState>>;
  /** The items that wait for each stage to come, highest first. */
  laterStages: { stage: number; ids: string[] }[];
  fixes: Set<MutableItemState>;
  /** The items that the scheduler has not ordered. */
  unordered: Set<MutableItemState>;
}

export interface IndexedItem {
  itemState: MutableItemState;
  /** In the order of dispatch. */
  place: number;
  /** How many prerequisites it waits for, and one more until its stage has come. */
  holds: number;
  dependants: string[];
}

export interface PlanChange extends Revision {
  id: string;
  subject: string;
  untick: readonly ItemName[];
  signs: readonly Sign[];
  /** The green line holds it. */
  hasLanded: boolean;
}

export type ItemStatus = 'waiting' | 'running' | 'queued' | 'landed' | 'parked' | 'skipped';

export interface MutableItemState {
  item: Item;
  origin: Origin;
  status: ItemStatus;
  /** The user's plan file holds it, so deleting it there withdraws it. */
  isListed: boolean;
  /** The item left the plan. It is forgotten once its attempt has stopped, unless it is landing already. */
  isWithdrawn: boolean;
  parked?: { kind: ParkKind; reason: string };
  attempts: Attempt[];
  /** Counted against `limits.attempts`. */
  failures: number;
  signalDeaths: number[];
  notBefore: number;
  /** Prerequisites that a worker found, beside the plan's. */
  blockedOn: string[];
  /** What the scheduler worked out, or what the plan's format cannot hold. It replaces the format's implied order. */
  inferred?: Partial<Pick<Item, 'after' | 'touches' | 'verify' | 'allow' | 'stage'>>;
  /** Its place in the scheduler's order. */
  rank?: number;
  /** For a reset: what it takes back, what is still to revert, and the commit that has come of the rest. */
  reset?: { reverts: Reverts; remaining: readonly string[]; from?: string };
  /** Why its landing was reverted. */
  revertedFor?: string;
  /** Files that it conflicted in, which count as its `touches`. */
  contested: string[];
  /** For each time that its work failed only once merged, the test or gate that failed. */
  clashes: string[];
  /** Its work that no longer merges, until the item lands or is redone. */
  conflict?: { commit: string; files: readonly string[]; summary: string; ours?: string };
  /** What its next attempt is, where that is not a worker's. */
  next?:
    | { kind: 'resolve'; hint?: string }
    | { kind: 'check'; offer: ManualResolution }
    | { kind: 'submit'; submission: Submission };
  /** The user works on it, so no agent redoes it until they hand it back. */
  isTaken?: boolean;
  resolverRuns: number;
  allowed: string[];
  /** The user's answers. A note that they sent unasked has an empty question. */
  replies: { question: string; answer: string }[];
  /** Absent for an item that the user ticked. */
  landed?: { commit: string; at: number; order: number };
}

export type ItemState = DeepReadonly<MutableItemState>;

export function newPlanState(path: string): PlanState {
  return {
    path,
    items: new Map(),
    backlog: new Set(),
    index: {
      byId: new Map(),
      unblocked: [],
      stages: new Map(),
      laterStages: [],
      fixes: new Set(),
      unordered: new Set(),
    },
    ticks: [],
    revision: 0,
    declaresOrder: false,
    signs: [],
    writtenSigns: new Set(),
    changes: new Map(),
    lastChange: 0,
  };
}
