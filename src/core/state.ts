import type { Attempt } from './attempts/state.js';
import type { Drift } from './drift/events.js';
import type { DriftTallies } from './drift/tallies.js';
import type { GateFailure } from './gates/events.js';
import type { GateRun, GateVerdict } from './gates/state.js';
import type { GauntletState } from './gauntlet/state.js';
import type { GreenLine, TargetBranch } from './green-line/state.js';
import type { Host } from './hosts/state.js';
import type { Mission } from './mission/events.js';
import type { Sign } from './plan/events.js';
import type { ItemState, PlanChange } from './plan/state.js';
import type { Policy } from './policy.js';
import type { RemoteState } from './publish/state.js';
import type { Candidate, QueueEntry } from './queue/state.js';
import type { Culprit } from './repair/events.js';
import type { End, GateFlags, LimitFlags, PublishFlags } from './run/events.js';
import type { Usage } from './run/usage.js';
import type { Consult } from './scheduler/events.js';

/** A run, as the fold of its journal. */
export interface State {
  run: string;
  plan: string;
  base: string;
  startedAt: number;
  policy: Policy;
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

  line: GreenLine;
  target: TargetBranch;
  remote: RemoteState;
  /** Entries with no candidate yet, oldest first. */
  waiting: QueueEntry[];
  /** Candidates, each on top of the one before, the first on top of the line. */
  chain: Candidate[];
  isBuilding: boolean;
  window: number;
  gates: Map<number, GateRun>;
  lastGate: number;
  verdicts: Map<string, GateVerdict>;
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
  watch: DriftTallies;
  /** `isSuspect`: it failed on the line, and has not passed since. */
  regression: { passedAt: string; landingsSince: number; isSuspect: boolean };
  /** The item of the latest reset, until that lands. */
  resetItem?: string;
  /** The hunt for the commit that made `bad` red. */
  search?: { bad: string; isRunning: boolean; culprit?: Culprit };
}
