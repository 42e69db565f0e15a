import { agentReducers } from './agents/fold-health.js';
import { attemptReducers } from './attempts/fold.js';
import { blameReducers } from './blame/fold.js';
import { conflictReducers } from './conflicts/fold.js';
import { driftReducers } from './drift/fold.js';
import type { Recorded } from './events.js';
import { flakyReducers } from './flaky/fold.js';
import { gateReducers } from './gates/fold.js';
import { gauntletReducers } from './gauntlet/fold.js';
import { githubReducers } from './github/fold.js';
import { lineReducers } from './green-line/fold.js';
import { hostReducers } from './hosts/fold.js';
import { missionReducers } from './mission/fold.js';
import { outageReducers } from './outage/fold.js';
import { ownerReducers } from './owner/fold.js';
import { planReducers } from './plan/fold.js';
import { publishReducers } from './publish/fold.js';
import { queueReducers } from './queue/fold.js';
import type { Reducers } from './reducers.js';
import { repairReducers } from './repair/fold.js';
import { aliveMs, onRunClock } from './run/clock.js';
import { runReducers } from './run/fold.js';
import { schedulerReducers } from './scheduler/fold.js';
import { initialState, type MutableState } from './state.js';

const reducers: Reducers = {
  ...runReducers,
  ...planReducers,
  ...attemptReducers,
  ...agentReducers,
  ...queueReducers,
  ...gateReducers,
  ...blameReducers,
  ...flakyReducers,
  ...outageReducers,
  ...lineReducers,
  ...conflictReducers,
  ...ownerReducers,
  ...schedulerReducers,
  ...driftReducers,
  ...repairReducers,
  ...missionReducers,
  ...gauntletReducers,
  ...hostReducers,
  ...publishReducers,
  ...githubReducers,
};

/** Updates the state in place: a copy per event would make a long journal quadratic. */
export function apply(state: MutableState, recorded: Recorded): void {
  const event = onRunClock(state, recorded);
  if (!followsDowntime(event) && !state.run.ended) state.run.aliveMs = aliveMs(state, event.at);
  state.run.lastEventAt = event.at;
  const reduce = reducers[event.type] as (state: MutableState, event: Recorded) => void;
  reduce(state, event);
}

export function followsDowntime({ type }: Recorded): boolean {
  return type === 'supervisor-started' || type === 'journal-opened';
}

/** Undefined for a journal that holds no run. `earlier` is the fold of what came before, and is used up. */
export function fold(events: Iterable<Recorded>, earlier?: MutableState): MutableState | undefined {
  let state = earlier;
  for (const event of events) {
    if (event.type === 'run-started') state = initialState(event);
    else if (state) apply(state, event);
  }
  return state;
}
