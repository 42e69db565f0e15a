// A service that fails in a worker's worktree is taken for an outage until a control shows that it works for the gates.

import type { Outcome } from '../attempts/outcome.js';
import type { MutableState, State } from '../state.js';
import { controlCommit } from './control.js';
import { excusedByOutage } from './refund.js';

/** After this many deaths in one item's attempts, with no outage found, it is the item that kills the service. */
const EXCUSED_DEATHS = 2;

export function excuseServiceFailure(state: State, item: string, outcome: Outcome): Outcome {
  if ((outcome.kind !== 'failed' && outcome.kind !== 'setup-failed') || !outcome.isServiceDown)
    return outcome;
  const { current, failedControl, serviceDeaths } = state.outage;
  if (current || failedControl) return excusedByOutage(outcome);
  if (awaitsServiceControl(state)) return { kind: 'interrupted', reason: outcome.reason };
  const isExcused = outcome.kind === 'failed' && (serviceDeaths?.get(item) ?? 0) < EXCUSED_DEATHS;
  return isExcused ? { kind: 'interrupted', reason: outcome.reason, isServiceDown: true } : outcome;
}

export function noteServiceFailure({ outage }: MutableState, item: string, outcome: Outcome): void {
  if (!('isServiceDown' in outcome && outcome.isServiceDown)) return;
  outage.isServiceInDoubt = true;
  if (outcome.kind !== 'interrupted') return;
  outage.serviceDeaths ??= new Map();
  outage.serviceDeaths.set(item, (outage.serviceDeaths.get(item) ?? 0) + 1);
}

/** No attempt starts from a service's failure until the controls have told whether that is an outage. */
export function isServiceUnsettled(state: State): boolean {
  const { failedControl, current } = state.outage;
  return awaitsServiceControl(state) || (failedControl?.failure.isOutside === true && !current);
}

export function awaitsServiceControl(state: State): boolean {
  const { isServiceInDoubt, failedControl, current } = state.outage;
  return isServiceInDoubt === true && !failedControl && !current && controlCommit(state) !== undefined;
}
