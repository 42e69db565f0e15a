import type { MutableItemState } from '../plan/state.js';
import type { Reducers } from '../reducers.js';
import type { MutableState } from '../state.js';

export const conflictReducers = {
  'resolver-asked': (state, { item, hint }) => unpark(state, item, { kind: 'resolve', hint }),

  'resolution-offered': (state, { item, offer }) => {
    const reset = state.plan.items.get(item ?? '')?.reset;
    if (reset) reset.from = offer.work?.commit ?? offer.base;
    if (item !== undefined) unpark(state, item, reset ? undefined : { kind: 'check', offer });
    else state.target = { ...state.target, conflicts: undefined, resolution: offer };
  },
} satisfies Partial<Reducers>;

function unpark(state: MutableState, id: string, next: MutableItemState['next']): void {
  const itemState = state.plan.items.get(id);
  if (itemState?.status === 'parked')
    Object.assign(itemState, { status: 'waiting', parked: undefined, next });
}
