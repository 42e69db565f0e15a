import { forgetOutages } from '../agents/fold.js';
import { forgetFailures, forgetVerdicts } from '../gates/verdicts.js';
import { forgetTrials } from '../gauntlet/fold.js';
import { reopenGitHub } from '../github/fold.js';
import { abandonMove } from '../green-line/fold.js';
import { forgetHosts } from '../hosts/fold.js';
import { forgetFruitlessRounds } from '../mission/fold.js';
import { resumeOutage } from '../outage/fold.js';
import type { Policy } from '../policy.js';
import { reopenRemote } from '../publish/fold.js';
import { dropCandidates } from '../queue/chain.js';
import type { Reducers } from '../reducers.js';
import type { MutableState } from '../state.js';

/** All that marks the user's own pause in a journal without `by`. It is stored data, so never reword it. */
const LEGACY_USER_PAUSE_REASON = 'a person paused it';

export const runReducers = {
  'run-started': () => {},
  'journal-opened': () => {},
  heartbeat: () => {},
  notice: () => {},

  /** What the last supervisor had in flight died with it. Its attempts stay, for this one to recover. */
  'supervisor-started': (state, { rules: policy, gateFlags, limitFlags, publishFlags, keptFlags, at }) => {
    if (!policy.isResetOnly) Object.assign(state.run, { limitFlags, publishFlags, keptFlags });
    if (state.run.ended) forgetFruitlessRounds(state.missionProgress);
    state.run.gateFlags = gateFlags;
    state.scheduler.consult = undefined;
    if (state.repair.search?.isRunning) state.repair.search = undefined;
    state.run.ending = undefined;
    state.run.ended = undefined;
    forgetOutages(state);
    state.agents.falseStarts = 0;
    state.agents.setupFailures = 0;
    state.queue.isBuilding = false;
    state.target.held = undefined;
    state.gates.running.clear();
    state.queue.window = policy.batch;
    forgetTrials(state.gauntlet);
    forgetHosts(state);
    reopenRemote(state, policy);
    reopenGitHub(state);
    abandonMove(state);
    dropCandidates(state, 0);
    forgetFailures(state);
    resumeOutage(state, policy);
    adoptPolicy(state, policy, at);
  },

  'rules-changed': (state, { rules: policy, at }) => adoptPolicy(state, policy, at),

  'run-paused': (state, { reason, by }) => {
    state.run.paused = { reason, by: by ?? (reason === LEGACY_USER_PAUSE_REASON ? 'user' : 'breaker') };
  },

  'run-resumed': (state) => {
    state.run.paused = undefined;
    forgetOutages(state);
    state.agents.signalDeaths = [];
  },

  'run-ending': (state, { end }) => {
    state.run.ending = end;
  },

  'run-ended': (state, { end }) => {
    state.run.ending = undefined;
    state.run.ended = end;
    state.run.paused = undefined;
    state.agents.signalDeaths = [];
  },
} satisfies Partial<Reducers>;

function adoptPolicy(state: MutableState, policy: Policy, at: number): void {
  if (policy.gatesDigest !== state.policy.gatesDigest) forgetVerdicts(state, at);
  if (!policy.regression) state.gates.regression.isSuspect = false;
  if (policy.until !== state.policy.until) state.gates.goal = undefined;
  state.policy = policy;
  state.queue.window = Math.min(state.queue.window, policy.batch);
}
