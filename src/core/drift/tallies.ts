import type { Failure } from '../attempts/outcome.js';
import type { Attempt } from '../attempts/state.js';
import { isInPlan } from '../plan/queries.js';
import type { MutableItemState } from '../plan/state.js';
import type { MutableState } from '../state.js';
import type { Drift } from './events.js';
import { failureFingerprint } from './fingerprint.js';
import type { DriftTallies } from './state.js';

const MAX_FINGERPRINTS = 200;
const MAX_RECENT = 100;

export function noteFailure(
  { drift, plan }: MutableState,
  attempt: Attempt,
  failure: Failure,
  tests?: readonly string[],
): void {
  const { item } = attempt;
  drift.tallies.failuresSinceLanding = [
    ...drift.tallies.failuresSinceLanding,
    { item, reason: failure.reason },
  ].slice(-10 * MAX_RECENT);
  const itemState = plan.items.get(item);
  // Only plan items count: a fix or a reset must not wait for a shared fix, which may be waiting for it.
  const fingerprint = itemState && isInPlan(itemState) ? failureFingerprint(failure, item, tests) : undefined;
  if (fingerprint === undefined) return;

  let common = drift.tallies.failures.get(fingerprint);
  const fixedAt = plan.items.get(common?.fix ?? '')?.landed?.at;
  // Ignore attempts that started before the fix landed.
  if (fixedAt !== undefined && attempt.startedAt < fixedAt) return;
  if (!common || fixedAt !== undefined) {
    common = {
      failure: { reason: failure.reason, evidence: failure.evidence },
      items: new Set(),
      isNoticed: false,
    };
    drift.tallies.failures.set(fingerprint, common);
  }
  common.items.add(item);
  const [oldest] = drift.tallies.failures.keys();
  if (oldest !== undefined && drift.tallies.failures.size > MAX_FINGERPRINTS)
    drift.tallies.failures.delete(oldest);
}

/** Failures that were refunded are no sign of drift. */
export function forgetItemFailures(tallies: DriftTallies, item: string): void {
  tallies.failuresSinceLanding = tallies.failuresSinceLanding.filter((failure) => failure.item !== item);
  tallies.recent = tallies.recent.filter((end) => end.item !== item || !end.isParked);
  for (const common of tallies.failures.values()) common.items.delete(item);
}

export function noteLanding(
  { policy, drift }: MutableState,
  { item, attempts, landed }: MutableItemState,
): void {
  drift.tallies.lastLandingAt = landed?.at;
  drift.tallies.failuresSinceLanding = [];
  drift.tallies.landings += 1;
  if (policy.drift?.review !== undefined) drift.tallies.unreviewed.push(item.id);
  noteItemEnd(drift.tallies, item.id, false);
  for (const common of drift.tallies.failures.values()) common.items.delete(item.id);

  const shape = attempts.at(-1)?.work?.shape;
  if (!shape) return;
  const undone = drift.tallies.shapes.get(shape.backward);
  if (undone !== undefined && undone !== item.id) drift.tallies.undone = { item: undone, by: item.id };
  drift.tallies.shapes.set(shape.forward, item.id);
}

export function noteItemEnd(tallies: DriftTallies, item: string, isParked: boolean): void {
  tallies.recent = [...tallies.recent.filter((end) => end.item !== item), { item, isParked }].slice(
    -MAX_RECENT,
  );
}

export function noteDrift({ line, drift }: MutableState, { signal, fingerprint }: Drift): void {
  switch (signal) {
    case 'sameFailure': {
      const common = drift.tallies.failures.get(fingerprint ?? '');
      if (common) common.isNoticed = true;
      break;
    }
    case 'stalled':
    case 'parked':
      drift.tallies.failuresSinceLanding = [];
      drift.tallies.recent = [];
      break;
    case 'goal':
      drift.tallies.goalKey = line.key;
      break;
    case 'specs':
      drift.tallies.changedSpecs = [];
      break;
    case 'undo':
      drift.tallies.undone = undefined;
      break;
    case 'followUps':
      drift.tallies.followUps = [];
      drift.tallies.landings = 0;
      break;
  }
}
