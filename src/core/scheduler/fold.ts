import { noteFleetHealth } from '../agents/fold.js';
import { noteParts } from '../github/revision.js';
import { queueChange } from '../plan/changes.js';
import { newItemState, rankBacklog, reopen, withdraw } from '../plan/fold.js';
import { prerequisites, stageOf } from '../plan/queries.js';
import type { Reducers } from '../reducers.js';

export const schedulerReducers = {
  'consult-started': (state, { consult }) => {
    state.scheduler.consult = { ...consult, isCancelled: false, key: state.line.key };
    state.scheduler.lastConsult = consult.id;
  },

  'consult-cancelled': ({ scheduler }) => {
    if (scheduler.consult) scheduler.consult.isCancelled = true;
  },

  'consult-ended': (state, { outcome, at }) => {
    const { consult } = state.scheduler;
    const { tallies } = state.drift;
    state.scheduler.consult = undefined;
    if (outcome) noteFleetHealth(state, outcome, at);
    const isOver = outcome === undefined || outcome.kind === 'failed' || outcome.kind === 'signalled';
    if (consult?.reason === 'goal' && isOver) state.missionProgress.round.needsPlan = false;
    if (consult?.reason === 'review' && isOver)
      tallies.unreviewed = tallies.unreviewed.slice(consult.items.length);
  },

  'items-ordered': (state, { order, isFallback }) => {
    for (const { id, after, touches } of order) {
      const itemState = state.plan.items.get(id);
      if (!itemState) continue;
      itemState.inferred = isFallback ? { stage: itemState.item.stage } : { after, touches };
      if (!isFallback) itemState.rank = ++state.scheduler.lastRank;
    }
    rankBacklog(state);
  },

  'split-wanted': (state, { item, reason }) => {
    state.scheduler.splits.set(item, reason);
    state.scheduler.replans += 1;
  },

  'plan-revised': (state, { subject, revision, split }) => {
    const whole = state.plan.items.get(split ?? '');
    const stage = whole && stageOf(whole);
    const parts = revision.add.map(({ id }) => id);
    for (const item of revision.add)
      state.plan.items.set(item.id, { ...newItemState(item, 'scheduler'), inferred: { stage } });
    for (const { item } of revision.replace) {
      const itemState = state.plan.items.get(item.id);
      if (!itemState) continue;
      // Mark the item as unlisted, so that the next reading shows which of its fields the plan's format cannot hold.
      const inferred = split === undefined ? {} : { ...itemState.inferred, stage: stageOf(itemState) };
      Object.assign(itemState, { item, inferred, isListed: false });
      if (split === undefined) reopen(state, itemState);
    }
    // The scheduler may have kept the split item beside its new parts.
    if (whole) reopen(state, whole);
    for (const other of whole ? state.plan.backlog : []) {
      if (other !== whole && prerequisites(other).includes(split ?? '')) other.blockedOn.push(...parts);
    }
    if (split !== undefined) noteParts(state, split, parts);
    for (const { id } of revision.remove) {
      const itemState = state.plan.items.get(id);
      if (itemState) withdraw(state, itemState);
    }
    state.drift.tallies.failuresSinceLanding = [];
    rankBacklog(state);
    queueChange(state, { ...revision, subject });
  },
} satisfies Partial<Reducers>;
