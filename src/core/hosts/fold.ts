import type { Reducers } from '../reducers.js';
import type { MutableState } from '../state.js';

export const hostReducers = {
  'host-joined': (state, { host: name, call, workers, gateWidth, isMetered }) => {
    state.hosts.set(name, { name, call, workers, gateWidth, isMetered });
  },

  'host-left': (state, { host, reason }) => {
    const known = state.hosts.get(host);
    if (known) known.absence = reason;
  },

  'result-refused': () => {},
} satisfies Partial<Reducers>;

/** A host serves one supervisor, and joins the next anew. */
export function forgetHosts(state: MutableState): void {
  for (const host of state.hosts.values()) host.absence ??= 'it has not joined this supervisor';
}
