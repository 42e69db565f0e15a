import { reopen } from '../plan/fold.js';
import { removeItemEntry } from '../queue/chain.js';
import type { Reducers } from '../reducers.js';

export const ownerReducers = {
  'item-told': (state, { item, text }) => {
    state.plan.items.get(item)?.replies.push({ question: '', answer: text });
  },

  'work-submitted': (state, { item, submission }) => {
    const itemState = state.plan.items.get(item);
    if (itemState?.status !== 'parked') return;
    reopen(state, itemState);
    Object.assign(itemState, { isTaken: true, conflict: undefined, next: { kind: 'submit', submission } });
  },

  'work-accepted': (state, { item }) => {
    const itemState = state.plan.items.get(item);
    const attempt = itemState?.attempts.at(-1);
    if (!attempt || itemState?.parked?.kind !== 'held') return;
    attempt.isAccepted = true;
    itemState.status = 'queued';
    itemState.parked = undefined;
    state.queue.waiting.push({ id: `attempt-${attempt.id}`, kind: 'item', attempt, isAlone: false });
  },

  'work-rejected': (state, { item, text }) => {
    const itemState = state.plan.items.get(item);
    const attempt = itemState?.attempts.at(-1);
    if (!itemState || !attempt) return;
    removeItemEntry(state, item);
    attempt.refusal = { reason: `the owner sent it back: ${text}`, isRed: false, isByOwner: true };
    itemState.replies.push({ question: '', answer: text });
    itemState.status = 'waiting';
    reopen(state, itemState);
  },
} satisfies Partial<Reducers>;
