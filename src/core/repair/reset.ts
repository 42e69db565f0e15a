import type { Event } from '../events.js';
import { freeId } from '../plan/item.js';
import { isInPlan, prerequisites } from '../plan/queries.js';
import type { State } from '../state.js';
import type { Reverts } from './events.js';

export function requestReset(state: State, reverts: Reverts, reason: string): Event {
  return { type: 'reset-requested', item: freeId('reset', state.plan.items), reason, reverts };
}

/** The landings of these items and of all that was built on them, newest first. */
export function withDependants(state: State, culprits: readonly string[]): Reverts {
  const toRevert = new Set(culprits);
  const reverts: Reverts[number][] = [];
  const landed = [...state.plan.items.values()].filter((itemState) => itemState.landed);
  // An item lands after its prerequisites, so one pass in that order finds them all.
  for (const itemState of landed.sort((a, b) => (a.landed?.order ?? 0) - (b.landed?.order ?? 0))) {
    const { id } = itemState.item;
    if (
      !toRevert.has(id) &&
      !(isInPlan(itemState) && prerequisites(itemState).some((other) => toRevert.has(other)))
    )
      continue;
    toRevert.add(id);
    reverts.push({ item: id, commit: itemState.landed?.commit ?? '' });
  }
  return reverts.reverse();
}
