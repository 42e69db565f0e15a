import { attemptReducers } from './attempts/fold.js';
import { conflictReducers } from './conflicts/fold.js';
import { driftReducers } from './drift/fold.js';
import { newTallies } from './drift/tallies.js';
import type { EventOf, Recorded } from './events.js';
import { gateReducers } from './gates/fold.js';
import { gauntletReducers } from './gauntlet/fold.js';
import { newGauntletState } from './gauntlet/state.js';
import { lineReducers } from './green-line/fold.js';
import { hostReducers } from './hosts/fold.js';
import { missionReducers } from './mission/fold.js';
import { planReducers } from './plan/fold.js';
import type { Policy } from './policy.js';
import { publishReducers } from './publish/fold.js';
import { newRemoteState } from './publish/state.js';
import { queueReducers } from './queue/fold.js';
import type { Reducers } from './reducers.js';
import { repairReducers } from './repair/fold.js';
import { aliveMs } from './run/clock.js';
import { runReducers } from './run/fold.js';
import { NO_USAGE } from './run/usage.js';
import { schedulerReducers } from './scheduler/fold.js';
import type { State } from './state.js';

const reducers: Reducers = {
  ...runReducers,
  ...planReducers,
  ...attemptReducers,
  ...queueReducers,
  ...gateReducers,
  ...lineReducers,
  ...conflictReducers,
  ...schedulerReducers,
  ...driftReducers,
  ...repairReducers,
  ...missionReducers,
  ...gauntletReducers,
  ...hostReducers,
  ...publishReducers,
};

/** Updates the state in place: a copy per event would make a long journal quadratic. */
export function apply(state: State, event: Recorded): void {
  if (!followsDowntime(event) && !state.ended) state.aliveMs = aliveMs(state, event.at);
  state.lastEventAt = event.at;
  const reduce = reducers[event.type] as (state: State, event: Recorded) => void;
  reduce(state, event);
}

export function followsDowntime({ type }: Recorded): boolean {
  return type === 'supervisor-started' || type === 'journal-opened';
}

/** Undefined for a journal that holds no run. `earlier` is the fold of what came before, and is used up. */
export function fold(events: Iterable<Recorded>, earlier?: State): State | undefined {
  let state = earlier;
  for (const event of events) {
    if (event.type === 'run-started') state = initialState(event);
    else if (state) apply(state, event);
  }
  return state;
}

export function initialState(start: EventOf<'run-started'>): State {
  return {
    run: start.run,
    plan: start.plan,
    mission: start.mission,
    gauntlet: newGauntletState(),
    round: { number: 0, fruitless: 0, needsPlan: false },
    base: start.base,
    startedAt: start.at,
    policy: POLICY_BEFORE_A_SUPERVISOR,
    aliveMs: 0,
    lastEventAt: start.at,
    items: new Map(),
    backlog: new Set(),
    signs: [],
    changes: new Map(),
    lastChange: 0,
    writtenSigns: new Set(),
    hosts: new Map(),
    attempts: new Map(),
    running: new Map(),
    lastAttempt: 0,
    countedAttempts: 0,
    usage: NO_USAGE,
    usageByRole: new Map(),
    limitedAgents: new Map(),
    falseStarts: 0,
    setupFailures: 0,
    signalDeaths: [],
    line: { commit: start.base, key: start.key, isJoin: false },
    target: {
      name: start.target,
      commit: start.targetCommit,
      accepted: start.targetCommit,
      relation: 'on-line',
    },
    remote: newRemoteState(),
    waiting: [],
    chain: [],
    isBuilding: false,
    window: 1,
    gates: new Map(),
    lastGate: 0,
    verdicts: new Map(),
    flaky: new Map(),
    landings: 0,
    declaresOrder: false,
    lastConsult: 0,
    lastRank: 0,
    splits: new Map(),
    replans: 0,
    drifts: [],
    watch: newTallies(),
    regression: { passedAt: start.base, landingsSince: 0, isSuspect: false },
  };
}

const POLICY_BEFORE_A_SUPERVISOR: Policy = {
  workers: 0,
  batch: 1,
  gateWidth: 0,
  gatesDigest: '',
  attended: false,
  fixBaseline: false,
  limits: {
    attempts: 0,
    runTimeMs: 0,
    followUps: 0,
    signalDeaths: 0,
    fleetSignalDeaths: 0,
    signalPeriodMs: 0,
    backoffMs: 0,
  },
};
