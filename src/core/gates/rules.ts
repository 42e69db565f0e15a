import { modeOf } from '../mission/modes.js';
import type { State } from '../state.js';
import type { GatePurpose } from './events.js';
import type { GateRun } from './state.js';

/** Which checks a gate run makes: the project's gates, the goal's command, or the regression check. */
export function checksOf(state: State, purpose: GatePurpose): 'gates' | 'goal' | 'regression' {
  if (purpose === 'search' && state.repair.search?.isRegression) return 'regression';
  return purpose === 'goal' || purpose === 'regression' ? purpose : 'gates';
}

/** Those of the gates with these `names` that may fail in this run. */
export function excusedGates(
  state: State,
  purpose: GatePurpose,
  names: readonly string[],
): readonly string[] {
  const isLenient = modeOf(state).excusesGates && checksOf(state, purpose) === 'gates';
  return isLenient ? (state.gates.excused ?? names) : [];
}

/** Whether the run gets a brand-new checkout, with no cache and no earlier set-up. */
export function needsFreshCheckout(
  { gates }: State,
  { purpose, items }: Pick<GateRun, 'purpose' | 'items'>,
): boolean {
  // A red green line stops all other work, so a stale cache must not be able to confirm one.
  const confirmsRedLine = purpose === 'retest' && items.length === 0;
  return purpose === 'fresh' || gates.disagreement !== undefined || confirmsRedLine;
}
