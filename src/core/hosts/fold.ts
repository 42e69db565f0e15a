import type { Reducers } from '../reducers.js';
import type { MutableState } from '../state.js';

export const hostReducers = {
  'host-joined': (state, { host: name, call, workers, gateWidth, isMetered }) => {
    state.hosts.set(name, { name, call, workers, gateWidth, isMetered });
  },

  'host-left': (state, { host: name, reason }) => {
    const host = state.hosts.get(name);
    if (host) host.absence = reason;
  },

  'result-refused': () => {},
} satisfies Partial<Reducers>;

/** Hosts must join each new supervisor again. */
export function forgetHosts(state: MutableState): void {
  for (const host of state.hosts.values()) host.absence ??= 'it has not joined this supervisor';
}
