import { forgetFailures } from '../gates/verdicts.js';
import type { Policy } from '../policy.js';
import { dropUnlanding } from '../queue/chain.js';
import type { Reducers } from '../reducers.js';
import type { MutableState } from '../state.js';
import { refundFailedChecks } from './refund.js';

export const outageReducers = {
  'outage-started': (state, { failure }) => {
    const reds = state.outage.failedControl?.reds ?? 0;
    state.outage.current = { failure, commit: state.line.commit, aliveMs: state.run.aliveMs, reds };
    state.agents.setupFailures = 0;
    refundFailedChecks(state);
    dropUnlanding(state);
    for (const entry of state.queue.waiting) entry.suspicion = undefined;
  },

  'outage-ended': (state, { at }) => {
    // If it took a commit to end the outage, the commits before that one still fail.
    if (state.outage.current?.commit !== state.line.commit) state.gates.basesPassSince = at;
    state.outage = { failedChecks: new Map() };
    state.queue.window = state.policy.batch;
    forgetFailures(state);
  },
} satisfies Partial<Reducers>;

/** An outage outlasts a supervisor, but the next one tries at once, since the user may have ended it meanwhile. */
export function resumeOutage(state: MutableState, policy: Policy): void {
  const { current, failedControl, failedChecks } = state.outage;
  const stands =
    current && failedControl && policy.gatesDigest === state.policy.gatesDigest && !policy.isResetOnly;
  state.outage = stands
    ? { current, failedControl: { ...failedControl, endedAt: 0 }, failedChecks }
    : { failedChecks };
}
