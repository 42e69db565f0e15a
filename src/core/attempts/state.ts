import type { TestSelection } from '../gates/events.js';
import type { Usage } from '../run/usage.js';
import type { AgentIdentity, AttemptKind, Claim, Phase } from './events.js';
import type { Finding } from './findings.js';
import type { Failure, Outcome, SavedWork } from './outcome.js';
import type { Stop } from './stop-reason.js';
import type { Wording } from './wording.js';

export interface AttemptsState {
  byId: Map<number, Attempt>;
  running: Map<number, Attempt>;
  lastId: number;
  /** How many count against `limits.runAttempts`: all but the refunded ones. */
  counted: number;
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
  work?: SavedWork;
  /** What was done, for the commit message. Set once the worktree's state is saved. */
  summary?: string;
  wording?: Wording;
  /** The CLI that works on it. Absent for a command. */
  agent?: AgentIdentity;
  /** The user said yes to its held work. */
  isAccepted?: boolean;
  /** What was noticed while its work was saved. The audit weighs these with its own. */
  findings?: readonly Finding[];
  /** The findings that were not certain enough to refuse the work. */
  doubts?: readonly Finding[];
  outcome?: Outcome;
  /** Its worker had finished, and an agent's trouble cut its checks short. */
  awaitsReview?: boolean;
  /** Why the merge queue, or the user, sent its work back. */
  refusal?: Failure & {
    isRed: boolean;
    isClash?: boolean;
    isByOwner?: boolean;
    tests?: readonly string[];
    only?: TestSelection;
  };
  /** Findings from after its work landed, which no reviewer saw. */
  vanishedTests?: readonly Finding[];
}
