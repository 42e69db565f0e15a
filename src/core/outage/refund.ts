// An item's `verify` is meant to fail without its work, so it has no control of its own. The gates stand in for one:
// the failure is charged at once, and refunded if an outage is found before they next pass.

import type { Failure, Outcome } from '../attempts/outcome.js';
import type { Attempt } from '../attempts/state.js';
import type { ItemState } from '../plan/state.js';
import type { MutableState, State } from '../state.js';

export function noteFailedCheck(state: MutableState, attempt: Attempt): void {
  state.outage.failedChecks.set(attempt.id, state.gates.lastId);
}

/** The gate run with this number has passed, so there was no outage before it. */
export function confirmFailedChecks({ outage }: MutableState, gate: number): void {
  for (const [attempt, since] of outage.failedChecks) if (since < gate) outage.failedChecks.delete(attempt);
}

/** Whether an item was given up for a failure that an outage may have caused. */
export function isParkedInDoubt({ outage, attempts, plan }: State): boolean {
  return [...outage.failedChecks.keys()].some(
    (id) => plan.items.get(attempts.byId.get(id)?.item ?? '')?.parked?.kind === 'attempts',
  );
}

export function refundFailedChecks(state: MutableState): void {
  for (const id of state.outage.failedChecks.keys()) refundAttempt(state, id, excusedByOutage);
  state.outage.failedChecks.clear();
}

/** Takes back the charge for a failed attempt, and the parking that it led to. Undefined if there is no charge left. */
export function refundAttempt(
  state: MutableState,
  id: number,
  excuse: (failure: Failure) => Outcome,
): ItemState | undefined {
  const attempt = state.attempts.byId.get(id);
  const itemState = attempt && state.plan.items.get(attempt.item);
  if (attempt?.outcome?.kind !== 'failed' || !itemState?.failures) return undefined;
  attempt.outcome = excuse(attempt.outcome);
  state.attempts.counted -= 1;
  itemState.failures -= 1;
  if (itemState.status === 'parked' && itemState.parked?.kind === 'attempts') {
    itemState.status = 'waiting';
    itemState.parked = undefined;
  }
  return itemState;
}

export function excusedByOutage({ reason }: Failure): Outcome {
  return { kind: 'interrupted', reason: `${reason}, during an outage` };
}
