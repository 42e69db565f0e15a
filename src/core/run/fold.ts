import { forgetOutages } from '../agents/fold.js';
import { forgetRedVerdicts } from '../gates/fold.js';
import { forgetTrials } from '../gauntlet/fold.js';
import { abandonMove } from '../green-line/fold.js';
import { forgetHosts } from '../hosts/fold.js';
import type { Policy } from '../policy.js';
import { reopenRemote } from '../publish/fold.js';
import { dropCandidates } from '../queue/chain.js';
import type { Reducers } from '../reducers.js';
import type { State } from '../state.js';

export const runReducers = {
  'run-started': () => {},
  'journal-opened': () => {},
  heartbeat: () => {},
  notice: () => {},

  /** What the last supervisor had in flight died with it. Its attempts stay, for this one to recover. */
  'supervisor-started': (state, { rules: policy, gateFlags, limitFlags, publishFlags }) => {
    state.limitFlags = limitFlags;
    if (!policy.isResetOnly) state.publishFlags = publishFlags;
    state.round.fruitless = state.ended ? 0 : state.round.fruitless;
    state.gateFlags = gateFlags;
    state.consult = undefined;
    if (state.search?.isRunning) state.search = undefined;
    state.ending = undefined;
    state.ended = undefined;
    forgetOutages(state);
    state.falseStarts = 0;
    state.setupFailures = 0;
    state.isBuilding = false;
    state.target.held = undefined;
    state.gates.clear();
    state.window = policy.batch;
    forgetTrials(state.gauntlet);
    forgetHosts(state);
    reopenRemote(state, policy);
    abandonMove(state);
    dropCandidates(state, 0);
    forgetRedVerdicts(state);
    adoptPolicy(state, policy);
  },

  'rules-changed': (state, { rules: policy }) => adoptPolicy(state, policy),

  'run-paused': (state, { reason }) => {
    state.paused = reason;
  },

  'run-resumed': (state) => {
    state.paused = undefined;
    forgetOutages(state);
    state.signalDeaths = [];
  },

  'run-ending': (state, { end }) => {
    state.ending = end;
  },

  'run-ended': (state, { end }) => {
    state.ending = undefined;
    state.ended = end;
    state.paused = undefined;
    state.signalDeaths = [];
  },
} satisfies Partial<Reducers>;

function adoptPolicy(state: State, policy: Policy): void {
  if (policy.gatesDigest !== state.policy.gatesDigest) state.verdicts.clear();
  if (!policy.regression) state.regression.isSuspect = false;
  if (policy.until !== state.policy.until) state.goal = undefined;
  state.policy = policy;
  state.window = Math.min(state.window, policy.batch);
}
