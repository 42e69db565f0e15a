import type { DeepReadonly } from '../base/deep-readonly.js';
import { type AgentsState, newAgentsState } from './agents/state.js';
import type { AttemptsState } from './attempts/state.js';
import { type DriftState, newTallies } from './drift/state.js';
import type { EventOf } from './events.js';
import type { FlakyState } from './flaky/state.js';
import { type GatesState, newGatesState } from './gates/state.js';
import { type GauntletState, newGauntletState } from './gauntlet/state.js';
import { type GitHubState, newGitHubState } from './github/state.js';
import type { GreenLine, TargetBranch } from './green-line/state.js';
import type { Host } from './hosts/state.js';
import type { Mission } from './mission/events.js';
import type { MissionProgress } from './mission/state.js';
import type { OutageState } from './outage/state.js';
import { newPlanState, type PlanState } from './plan/state.js';
import { POLICY_BEFORE_A_SUPERVISOR, type Policy } from './policy.js';
import { newRemoteState, type RemoteState } from './publish/state.js';
import type { QueueState } from './queue/state.js';
import type { RepairState } from './repair/state.js';
import { newRunState, type RunState } from './run/state.js';
import type { SchedulerState } from './scheduler/state.js';

/** A run, as the fold of its journal. Each part is defined in its feature's `state.ts`. Only reducers may change it. */
export interface MutableState {
  run: RunState;
  policy: Policy;
  plan: PlanState;
  attempts: AttemptsState;
  agents: AgentsState;
  /** The machines that have ever joined the run as remote workers, by name. */
  hosts: Map<string, Host>;
  queue: QueueState;
  gates: GatesState;
  flaky: FlakyState;
  outage: OutageState;
  line: GreenLine;
  target: TargetBranch;
  repair: RepairState;
  scheduler: SchedulerState;
  drift: DriftState;
  /** Absent in a run that works from a plan file. */
  mission?: Mission;
  missionProgress: MissionProgress;
  gauntlet: GauntletState;
  remote: RemoteState;
  github: GitHubState;
}

/** The state as everything but a reducer sees it. */
export type State = DeepReadonly<MutableState>;

export function initialState(start: EventOf<'run-started'>): MutableState {
  const { base, key, targetCommit } = start;
  return {
    run: newRunState(start),
    policy: POLICY_BEFORE_A_SUPERVISOR,
    plan: { ...newPlanState(start.plan), ...(start.planTag !== undefined && { tag: start.planTag }) },
    attempts: { byId: new Map(), running: new Map(), lastId: 0, counted: 0 },
    agents: newAgentsState(),
    hosts: new Map(),
    queue: { waiting: [], chain: [], isBuilding: false, window: 1 },
    gates: newGatesState(base),
    flaky: { flakes: new Map(), seenInRun: new Set(), greenRuns: 0, earlierGreenRuns: 0 },
    outage: { failedChecks: new Map() },
    line: { commit: base, key, isJoin: false, landings: 0 },
    target: { name: start.target, commit: targetCommit, accepted: targetCommit, relation: 'on-line' },
    repair: {},
    scheduler: { lastConsult: 0, lastRank: 0, splits: new Map(), replans: 0 },
    drift: { noticed: [], tallies: newTallies() },
    mission: start.mission,
    missionProgress: { round: { number: 0, fruitless: 0, needsPlan: false }, roundsByFailure: new Map() },
    gauntlet: newGauntletState(),
    remote: newRemoteState(),
    github: newGitHubState(),
  };
}
