import type { State } from '../state.js';
import type { GateFailure, GatePurpose } from './events.js';
import { isControl } from './events.js';
import { redVerdict } from './queries.js';
import type { GateRun } from './state.js';

type Run = Pick<GateRun, 'purpose' | 'items'>;

/** Which checks a gate run makes: the project's gates, the goal's command, or the regression check. */
export function checksOf(state: State, purpose: GatePurpose): 'gates' | 'goal' | 'regression' {
  if (purpose === 'regression-control' || (purpose === 'search' && state.repair.search?.isRegression))
    return 'regression';
  return purpose === 'goal' || purpose === 'regression' ? purpose : 'gates';
}

/** The last commit that the gate passed on. Undefined where there is none, or where everything must run. */
export function baseOfGate(state: State, { purpose }: Run, gate: string): string | undefined {
  const { gates } = state;
  // Not a retest: the base may have moved since the failure, and would then leave the failing test out.
  const isOrdinary = ['line', 'batch', 'bisect'].includes(purpose);
  if (!isOrdinary || gates.disagreement || gates.excused?.includes(gate) || state.outage.current)
    return undefined;
  return gates.skippedSince.get(gate) ?? gates.passedAt;
}

/** Whether the run gets a brand-new checkout, with no cache and no earlier set-up. */
export function needsFreshCheckout(state: State, { purpose, items }: Run): boolean {
  // A red green line or an outage stops all other work, so a stale cache must not be able to confirm one.
  const confirmsRedLine =
    (purpose === 'retest' && items.length === 0) ||
    (isControl(purpose) && state.outage.failedControl?.reds === 1);
  // A set-up that is reused would say nothing of whether it still works.
  const triesSetup = isControl(purpose) && failuresInDoubt(state).some(({ inSetup }) => inSetup);
  return purpose === 'fresh' || state.gates.disagreement !== undefined || confirmsRedLine || triesSetup;
}

/** The failures that a control is run for. */
function failuresInDoubt(state: State): GateFailure[] {
  const others = [redVerdict(state, state.line), state.outage.failedControl];
  return [...state.queue.waiting.map(({ suspicion }) => suspicion), ...others].flatMap(
    (each) => each?.failure ?? [],
  );
}
