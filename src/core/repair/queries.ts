import { lineFailure } from '../green-line/queries.js';
import type { ItemState } from '../plan/state.js';
import type { State } from '../state.js';

/** The one item that may run and land while the line is being reset, or is red. */
export function exclusiveItem(state: State): ItemState | undefined {
  return openReset(state) ?? ((lineFailure(state) ?? state.outage.current) && openFix(state));
}

export function openReset(state: State): ItemState | undefined {
  const reset = state.plan.items.get(state.repair.resetItem ?? '');
  return reset?.reset && !reset.isWithdrawn ? reset : undefined;
}

/** The item that is to make a red line green again. */
export function openFix(state: State): ItemState | undefined {
  for (const itemState of state.plan.index.fixes) if (!itemState.isWithdrawn) return itemState;
  return undefined;
}
