import { listOf } from '../../base/text.js';
import { isLanding } from '../green-line/queries.js';
import { queueChange } from '../plan/changes.js';
import { newItemState, rankBacklog, reopen, withdraw } from '../plan/fold.js';
import { newItem } from '../plan/item.js';
import { prerequisites } from '../plan/queries.js';
import type { MutableItemState, PlanChange } from '../plan/state.js';
import { dropUnlanding, removeItemEntry } from '../queue/chain.js';
import type { Reducers } from '../reducers.js';
import type { MutableState } from '../state.js';
import { openReset } from './queries.js';

export const repairReducers = {
  'search-started': ({ repair }, { good, bad, isRegression }) => {
    repair.search = { good, bad, isRegression, isRunning: true };
  },

  'suspects-listed': ({ repair: { search } }, { bad, suspects }) => {
    if (search?.bad === bad) search.suspects = suspects;
  },

  'search-ended': ({ repair }, { culprit, isCancelled }) => {
    repair.search =
      repair.search && !isCancelled
        ? { ...repair.search, isRunning: false, suspects: undefined, culprit }
        : undefined;
  },

  'reset-requested': (state, { item: id, reason, reverts }) => {
    const ids = reverts.map(({ item }) => item);
    const item = newItem({ id, title: `Revert ${listOf(ids, 4)}`, detail: reason });
    state.plan.items.set(id, {
      ...newItemState(item, 'reset'),
      reset: { reverts, remaining: reverts.map(({ commit }) => commit) },
    });
    state.repair.resetItem = id;
    dropUnlanding(state);
    redoQueuedDependants(state, ids);
    rankBacklog(state);
  },
} satisfies Partial<Reducers>;

/** Adds to the open reset an item that was landing when the reset was requested, if it depends on a reverted one. */
export function widenReset(state: MutableState, itemState: MutableItemState, commit: string): void {
  const reset = state.plan.items.get(openReset(state)?.item.id ?? '')?.reset;
  if (!reset?.reverts.some(({ item }) => prerequisites(itemState).includes(item))) return;
  reset.reverts = [{ item: itemState.item.id, commit }, ...reset.reverts];
  reset.remaining = [commit, ...reset.remaining];
}

/** Reopens the items that a reset reverted, in the run and in the plan. */
export function finishReset(state: MutableState, reset: MutableItemState): void {
  state.plan.items.delete(reset.item.id);
  state.repair.resetItem = undefined;
  const ids = (reset.reset?.reverts ?? []).map(({ item }) => item);
  reopenReverted(state, ids, reset.item.detail, { subject: reset.item.title, hasLanded: true });
}

/** Reopens the items whose commits were reverted in commits that have just joined the green line. */
export function noteOthersReverts(state: MutableState, ids: readonly string[] = []): void {
  if (ids.length === 0) return;
  redoQueuedDependants(state, ids);
  reopenReverted(state, ids, 'a person reverted its commit', {
    subject: 'Reopen reverted items',
    hasLanded: false,
  });
}

/** Queued work that depends on a reverted item is done again, or goes back to the user who did it. It stays on its refs. */
function redoQueuedDependants(state: MutableState, ids: readonly string[]): void {
  for (const itemState of state.plan.backlog) {
    const isFinished = itemState.status === 'queued' || itemState.parked?.kind === 'held';
    if (
      !isFinished ||
      isLanding(state, itemState.item.id) ||
      !prerequisites(itemState).some((other) => ids.includes(other))
    )
      continue;
    removeItemEntry(state, itemState.item.id);
    if (itemState.isTaken) {
      itemState.status = 'parked';
      itemState.parked = { kind: 'taken', reason: 'your work did not land: what it depends on was reverted' };
      continue;
    }
    itemState.status = 'waiting';
    reopen(state, itemState);
  }
}

function reopenReverted(
  state: MutableState,
  items: readonly string[],
  reason: string,
  change: Pick<PlanChange, 'subject' | 'hasLanded'>,
): void {
  const reverted = items.flatMap((item) => state.plan.items.get(item) ?? []);
  for (const itemState of reverted) {
    Object.assign(itemState, {
      status: 'waiting',
      landed: undefined,
      item: { ...itemState.item, done: false },
      revertedFor: reason,
    });
    reopen(state, itemState);
    if (itemState.origin === 'fix' || itemState.origin === 'shared-fix') withdraw(state, itemState);
  }
  const ids = new Set(reverted.map(({ item }) => item.id));
  for (const [shape, item] of state.drift.tallies.shapes)
    if (ids.has(item)) state.drift.tallies.shapes.delete(shape);
  state.drift.tallies.unreviewed = state.drift.tallies.unreviewed.filter((item) => !ids.has(item));
  const untick = reverted.map(({ item: { id, title } }) => ({ id, title }));
  queueChange(state, { ...change, untick });
  rankBacklog(state);
}
