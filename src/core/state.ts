import type { Finding } from './audit.js';
import type { Watch } from './drift/watch.js';
import type { AttemptKind, Claim, Phase } from './events/attempt.js';
import type { Mission } from './events/mission.js';
import type { Origin, ParkKind, Sign } from './events/plan.js';
import type { Conflict, GateFailure, GatePurpose, Landing, Offer, Point, Relation } from './events/queue.js';
import type { End, GateFlags, LimitFlags, PublishFlags } from './events/run.js';
import type { Consult, Culprit, Drift, ItemName, Reverts, Revision } from './events/steering.js';
import type { GauntletState } from './gauntlet/state.js';
import type { Item } from './item.js';
import type { Outcome, Setback, Work } from './outcome.js';
import type { Remote } from './publish/state.js';
import type { Rules } from './rules.js';
import type { Stop } from './stop.js';
import type { Usage } from './usage.js';

/** A run, as the fold of its journal. */
export interface State {
  run: string;
  plan: string;
  base: string;
  startedAt: number;
  rules: Rules;
  gateFlags?: GateFlags;
  limitFlags?: LimitFlags;
  publishFlags?: PublishFlags;
  mission?: Mission;
  gauntlet: GauntletState;
  isAbandoned?: boolean;
  /** `key` is the tree that it began on, and `fruitless` counts the rounds before it that left that tree as it was. */
  round: { number: number; key?: string; fruitless: number; needsPlan: boolean };
  /** For a goal: the gates that have not passed on the line yet, and so don't bind. Until the first verdict, all. */
  excusedGates?: string[];
  /** The latest attempt at a mission's step. */
  lastStep?: { number: number; startedAt: number };
  /** Time alive up to `lastEventAt`. */
  aliveMs: number;
  lastEventAt: number;
  paused?: string;
  /** Set while the run winds down. */
  ending?: End;
  ended?: End;

  /** In file order, then the fleet's own additions. */
  items: Map<string, ItemState>;
  /** The items that have not landed, in the order of dispatch. */
  backlog: Set<ItemState>;
  signs: Sign[];
  /** The fleet's changes to the plan and the signs that the person's copies do not hold yet, oldest first. */
  changes: Map<string, PlanChange>;
  lastChange: number;
  writtenSigns: Set<string>;

  /** The machines that were ever lent to the run, by name. */
  hosts: Map<string, Host>;

  attempts: Map<number, Attempt>;
  running: Map<number, Attempt>;
  lastAttempt: number;
  countedAttempts: number;
  usage: Usage;
  usageByRole: Map<string, Usage>;
  /** Nothing is dispatched before `until`. */
  holdOff?: { until: number; reason: string };
  /** Set from an outage until all the workers are back. */
  throttle?: { workers: number; cutAt: number };
  /** The agents that met a usage limit, by name. Each is paused before its `until`. */
  limitedAgents: Map<string, { until: number; staleResets: number }>;
  /** Attempts in a row that never got going. */
  falseStarts: number;
  setupFailures: number;
  signalDeaths: number[];

  line: Line;
  target: Target;
  remote: Remote;
  /** Entries with no candidate yet, oldest first. */
  waiting: Entry[];
  /** Candidates, each on top of the one before, the first on top of the line. */
  chain: Candidate[];
  isBuilding: boolean;
  window: number;
  gates: Map<number, GateRun>;
  lastGate: number;
  verdicts: Map<string, Verdict>;
  /** How often each gate failed and then passed on the same tree. */
  flaky: Map<string, number>;
  goal?: { key: string; failure?: GateFailure };
  /** The last tip of the line that passed the gates. */
  lastGreenCommit?: string;
  /** The last tip of the line that passed them with nothing reused. */
  lastFreshCommit?: string;
  /** Set once this tree passed in a reused checkout and failed in a new one. From then on, no gate run reuses any. */
  disagreement?: { key: string };
  landings: number;

  /** The plan says what depends on what, so the scheduler need not. */
  declaresOrder: boolean;
  consult?: Consult & { isCancelled: boolean };
  lastConsult: number;
  lastRank: number;
  /** The items that wait for the scheduler to split them, and why. */
  splits: Map<string, string>;
  replans: number;
  drifts: (Drift & { at: number; note?: string })[];
  watch: Watch;
  /** `isSuspect`: it failed on the line, and has not passed since. */
  regression: { passedAt: string; landingsSince: number; isSuspect: boolean };
  /** The item of the latest reset, until that lands. */
  resetItem?: string;
  /** The hunt for the commit that made `bad` red. */
  search?: { bad: string; isRunning: boolean; culprit?: Culprit };
}

export interface PlanChange extends Revision {
  id: string;
  subject: string;
  untick: ItemName[];
  signs: Sign[];
  /** The green line holds it. */
  hasLanded: boolean;
}

export type ItemStatus = 'waiting' | 'running' | 'queued' | 'landed' | 'parked' | 'skipped';

export interface ItemState {
  item: Item;
  origin: Origin;
  status: ItemStatus;
  /** The person's plan file holds it, so deleting it there withdraws it. */
  isListed: boolean;
  /** It is forgotten once its attempt has stopped, unless it is landing already. */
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
  reset?: { reverts: Reverts; remaining: string[]; from?: string };
  /** Why a reset reopened it. */
  revertedFor?: string;
  /** Files that it conflicted in, which count as its `touches`. */
  contested: string[];
  /** Its work that no longer merges. It stands until the item lands or is redone. */
  conflict?: { commit: string; files: string[]; summary: string; ours?: string };
  /** What its next attempt is, where that is not a worker's. */
  next?: { kind: 'resolve'; hint?: string } | { kind: 'check'; offer: Offer };
  resolverRuns: number;
  allowed: string[];
  replies: { question: string; answer: string }[];
  /** Absent for an item that a person ticked. */
  landed?: { commit: string; at: number; order: number };
}

export interface Host {
  name: string;
  call: string;
  workers: number;
  gateWidth: number;
  isMetered: boolean;
  /** Why it takes no work now. */
  absence?: string;
}

export interface Attempt {
  id: number;
  item: string;
  kind: AttemptKind;
  /** Among the workers' attempts at its item, from 1. A resolution has the number of the attempt that it resolves. */
  number: number;
  /** Absent on the supervisor's own machine. */
  host?: string;
  worker: number;
  base: string;
  phase: Phase;
  startedAt: number;
  endedAt?: number;
  slotWaitMs: number;
  usage: Usage;
  worktree?: string;
  stop?: Stop;
  cancelled?: { reason: string; charged: boolean };
  claim?: Claim;
  work?: Work;
  /** What was done, for the commit message. Set once the worktree's state is saved. */
  summary?: string;
  /** What was noticed while its work was saved. The audit weighs these with its own. */
  findings?: Finding[];
  /** What the audit could not judge. */
  doubts?: Finding[];
  outcome?: Outcome;
  /** Why the merge queue sent its work back. */
  refusal?: Setback & { isRed: boolean };
}

/** Something that waits to land: an attempt's work, or the fleet's change to the plan and signs. */
export type Entry = { id: string; conflict?: Conflict & { isCertain: boolean } } & (
  | { kind: 'item'; attempt: Attempt; isAlone: boolean }
  | { kind: 'records'; change: PlanChange }
);

export interface Candidate extends Point {
  entry: Entry;
}

export interface GateRun {
  id: number;
  purpose: GatePurpose;
  point: Point;
  items: string[];
  host?: string;
  startedAt: number;
  isCancelled: boolean;
}

export type Verdict =
  | { isGreen: true; excused?: string[]; reused?: string[] }
  | { isGreen: false; reds: number; failure: GateFailure };

export interface Line extends Point {
  /** Its tip brought in a person's commits, from the target or the remote. */
  isJoin: boolean;
  tag?: string;
  /** The line moves by one landing or join at a time. */
  move?: { kind: 'landing'; landing: Landing } | { kind: 'join' };
}

export interface Target {
  name: string;
  /** Where we last saw it. */
  commit: string | null;
  /** The last commit there that we accepted. A target that no longer holds it was rewritten. */
  accepted: string | null;
  relation: Relation;
  /** The files in which its new commits conflict with the line. */
  conflicts?: string[];
  resolution?: Offer;
  /** Why it could not be moved to `commit`. */
  held?: { commit: string; reason: string };
}
