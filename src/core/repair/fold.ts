import { listOf } from '../../base/text.js';
import { queueChange } from '../plan/changes.js';
import { newItemState, rankBacklog, reopen, withdraw } from '../plan/fold.js';
import { newItem } from '../plan/item.js';
import { prerequisites } from '../plan/queries.js';
import type { ItemState } from '../plan/state.js';
import { dropUnlanding, removeEntries } from '../queue/chain.js';
import type { Reducers } from '../reducers.js';
import type { State } from '../state.js';
import { openReset } from './queries.js';

export const repairReducers = {
  'search-started': (state, { bad }) => {
    state.search = { bad, isRunning: true };
  },

  'search-ended': (state, { bad, culprit, isCancelled }) => {
    state.search = isCancelled ? undefined : { bad, isRunning: false, culprit };
  },

  'reset-requested': (state, { item: id, reason, reverts }) => {
    const ids = reverts.map(({ item }) => item);
    const item = newItem({ id, title: `Revert ${listOf(ids, 4)}`, detail: reason });
    state.items.set(id, {
      ...newItemState(item, 'reset'),
      reset: { reverts, remaining: reverts.map(({ commit }) => commit) },
    });
    state.resetItem = id;
    dropUnlanding(state);
    // Work that was built on what is going away is done again. It stays on its refs.
    const isAffected = (known: ItemState | undefined): boolean =>
      known !== undefined && prerequisites(known).some((other) => ids.includes(other));
    for (const entry of removeEntries(
      state,
      (queued) => queued.kind === 'item' && isAffected(state.items.get(queued.attempt.item)),
    )) {
      const known = entry.kind === 'item' ? state.items.get(entry.attempt.item) : undefined;
      if (!known) continue;
      known.status = 'waiting';
      reopen(state, known);
    }
    rankBacklog(state);
  },
} satisfies Partial<Reducers>;

/** It was landing when the reset was asked for. If it builds on what is going away, it goes too. */
export function widenReset(state: State, known: ItemState, commit: string): void {
  const reset = openReset(state)?.reset;
  if (!reset?.reverts.some(({ item }) => prerequisites(known).includes(item))) return;
  reset.reverts = [{ item: known.item.id, commit }, ...reset.reverts];
  reset.remaining = [commit, ...reset.remaining];
}

/** The reset has landed: what it took back is open again, in the run and in the plan. */
export function finishReset(state: State, reset: ItemState): void {
  const reverted = (reset.reset?.reverts ?? []).flatMap(({ item }) => state.items.get(item) ?? []);
  state.items.delete(reset.item.id);
  state.resetItem = undefined;
  for (const known of reverted) {
    Object.assign(known, {
      status: 'waiting',
      landed: undefined,
      item: { ...known.item, done: false },
      revertedFor: reset.item.detail,
    });
    reopen(state, known);
    if (known.origin === 'fix' || known.origin === 'shared-fix') withdraw(state, known);
  }
  const ids = new Set(reverted.map(({ item }) => item.id));
  for (const [shape, item] of state.watch.shapes) if (ids.has(item)) state.watch.shapes.delete(shape);
  state.watch.unreviewed = state.watch.unreviewed.filter((item) => !ids.has(item));
  const untick = reverted.map(({ item: { id, title } }) => ({ id, title }));
  queueChange(state, { subject: reset.item.title, untick, hasLanded: true });
  rankBacklog(state);
}
