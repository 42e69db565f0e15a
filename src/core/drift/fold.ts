import { rankBacklog, reopen } from '../plan/fold.js';
import { isWithUser } from '../plan/queries.js';
import type { Reducers } from '../reducers.js';
import type { MutableState } from '../state.js';
import type { Drift } from './events.js';
import { noteDrift } from './tallies.js';

export const driftReducers = {
  'drift-noticed': (state, { drift, at }) => {
    state.drift.noticed.push({ ...drift, at });
    noteDrift(state, drift);
    countReplan(state, drift.status);
  },

  'drift-settled': (state, { drift: id, status, note }) => {
    const drift = state.drift.noticed.find((other) => other.id === id);
    if (!drift) return;
    Object.assign(drift, { status, note });
    countReplan(state, status);
  },

  'specs-read': ({ drift }, { digest, changed }) => {
    drift.tallies.specsDigest = digest;
    drift.tallies.changedSpecs = [...new Set([...drift.tallies.changedSpecs, ...changed])];
  },

  'items-held': (state, { items, fix, fingerprint }) => {
    for (const id of items) {
      const itemState = state.plan.items.get(id);
      if (!itemState || itemState.status === 'landed' || itemState.status === 'skipped') continue;
      if (isWithUser(itemState)) continue;
      reopen(state, itemState);
      itemState.blockedOn.push(fix);
    }
    const common = state.drift.tallies.failures.get(fingerprint);
    if (common) Object.assign(common, { fix, items: new Set() });
    state.drift.tallies.failuresSinceLanding = [];
    rankBacklog(state);
  },
} satisfies Partial<Reducers>;

function countReplan(state: MutableState, status: Drift['status']): void {
  if (status === 'pending') state.scheduler.replans += 1;
}
