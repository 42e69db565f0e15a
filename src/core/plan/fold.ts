import { listOf } from '../../base/text.js';
import { noteItemEnd } from '../drift/tallies.js';
import { forgetFailures } from '../gates/verdicts.js';
import { isLanding } from '../green-line/queries.js';
import { removeItemEntry } from '../queue/chain.js';
import type { Reducers } from '../reducers.js';
import type { MutableState } from '../state.js';
import { indexBacklog, leaveBacklog, releaseStages } from './backlog-index.js';
import { queueChange } from './changes.js';
import type { Origin } from './events.js';
import { chainLengths, findCycle } from './graph.js';
import type { Item } from './item.js';
import { isInPlan, parkedText, prerequisites } from './queries.js';
import type { MutableItemState } from './state.js';

export const planReducers = {
  'plan-read': (state, { ids, changed, declaresOrder = false }) => {
    state.plan.declaresOrder = declaresOrder;
    // The user's order outweighs the scheduler's, though not its dependencies.
    if (isReordered(state, ids)) for (const itemState of state.plan.backlog) itemState.rank = undefined;
    for (const item of changed) adoptItem(state, item);
    const inFileOrder = new Map<string, MutableItemState>();
    for (const id of ids) {
      const itemState = state.plan.items.get(id);
      if (!itemState) continue;
      itemState.isListed = true;
      itemState.isWithdrawn = false;
      inFileOrder.set(id, itemState);
    }
    for (const [id, itemState] of state.plan.items) {
      if (inFileOrder.has(id)) continue;
      if (itemState.isListed && !itemState.landed) withdraw(state, itemState);
      itemState.isListed = false;
      if (state.plan.items.has(id)) inFileOrder.set(id, itemState);
    }
    state.plan.items = inFileOrder;
    rankBacklog(state);
  },

  'items-added': (state, { items, origin }) => {
    for (const item of items) state.plan.items.set(item.id, { ...newItemState(item, origin), inferred: {} });
    rankBacklog(state);
    if (origin === 'user')
      queueChange(state, {
        subject: `Add to the plan: ${listOf(items.map(({ title }) => title))}`,
        add: items,
      });
    if (origin !== 'follow-up') return;
    state.drift.tallies.followUps.push(...items.map(({ id }) => id));
    // One `after` would make a plan that declared no order read as one that declares it all.
    const add = state.plan.declaresOrder ? items : items.map((item) => ({ ...item, after: [] }));
    queueChange(state, { subject: 'Add follow-up items to the plan', add });
  },

  'sign-added': (state, { sign }) => {
    state.plan.signs.push(sign);
    queueChange(state, { subject: 'Add a sign', signs: [sign] });
  },

  'records-written': (state, { changes }) => {
    for (const id of changes) {
      for (const { text } of state.plan.changes.get(id)?.signs ?? []) state.plan.writtenSigns.add(text);
      state.plan.changes.delete(id);
    }
  },

  'item-parked': (state, { item, kind, reason }) => {
    const itemState = state.plan.items.get(item);
    state.scheduler.splits.delete(item);
    // The user may take an item in any state, and held work comes from the queue.
    const isAnyState = kind === 'taken' || kind === 'held';
    if (!itemState || itemState.status === 'landed' || (itemState.status !== 'waiting' && !isAnyState))
      return;
    if (isAnyState) removeItemEntry(state, item);
    if (kind === 'taken') Object.assign(itemState, { isTaken: true, next: undefined, conflict: undefined });
    itemState.status = 'parked';
    itemState.parked = { kind, reason };
    if (kind === 'attempts' && isInPlan(itemState)) noteItemEnd(state.drift.tallies, item, true);
  },

  'item-retried': (state, { item, allow }) => {
    const itemState = state.plan.items.get(item);
    if (!itemState) return;
    itemState.allowed.push(...allow);
    if (itemState.blockedOn.length > 0) {
      itemState.blockedOn = [];
      indexBacklog(state);
    }
    if (itemState.reset)
      itemState.reset = {
        reverts: itemState.reset.reverts,
        remaining: itemState.reset.reverts.map(({ commit }) => commit),
      };
    reopen(state, itemState);
    forgetFailures(state);
  },

  'item-answered': (state, { item, answer }) => {
    const itemState = state.plan.items.get(item);
    if (!itemState) return;
    itemState.replies.push({ question: parkedText(itemState), answer });
    reopen(state, itemState);
  },

  'item-skipped': (state, { item }) => {
    const itemState = state.plan.items.get(item);
    if (!itemState) return;
    skip(state, itemState);
    releaseStages(state);
    // These items are in no plan file, so the user could not tick them to unblock their dependants.
    if (itemState.origin === 'reset' || itemState.origin === 'shared-fix') withdraw(state, itemState);
  },

  'item-withdrawn': (state, { item }) => {
    const itemState = state.plan.items.get(item);
    if (itemState) withdraw(state, itemState);
  },
} satisfies Partial<Reducers>;

/**
 * Longest chain of dependants first, then the scheduler's order, then the file's.
 * Every reducer that adds an item, or changes its text, prerequisites or stage, must end with this.
 */
export function rankBacklog(state: MutableState): void {
  const open = [...state.plan.items.values()].filter((itemState) => itemState.status !== 'landed');
  breakCycles(open);
  const lengths = chainLengths(
    open.map((itemState) => ({ id: itemState.item.id, after: prerequisites(itemState) })),
  );
  const lengthOf = (itemState: MutableItemState): number => lengths.get(itemState.item.id) ?? 1;
  const rankOf = (itemState: MutableItemState): number => itemState.rank ?? state.scheduler.lastRank + 1;
  state.plan.backlog = new Set(open.sort((a, b) => lengthOf(b) - lengthOf(a) || rankOf(a) - rankOf(b)));
  indexBacklog(state);
  state.plan.ticks = [...state.plan.items.values()].filter(isTicked).map(({ item }) => item);
  state.plan.revision += 1;
}

/** Takes an item that has just landed out of the backlog. */
export function noteLanded(state: MutableState, itemState: MutableItemState): void {
  leaveBacklog(state, itemState);
  if (isTicked(itemState)) state.plan.ticks.push(itemState.item);
}

function isTicked(itemState: MutableItemState): boolean {
  return itemState.landed !== undefined && isInPlan(itemState);
}

/** Drops the inferred dependencies that form a cycle with the plan's own, as they may after the plan is edited. */
function breakCycles(open: MutableItemState[]): void {
  const withInferred = open.filter(
    (itemState) => prerequisites(itemState).length > itemState.item.after.length,
  );
  while (withInferred.length > 0) {
    const cycle = new Set(
      findCycle(open.map((itemState) => ({ id: itemState.item.id, after: prerequisites(itemState) }))),
    );
    const isOutside = (id: string): boolean => !cycle.has(id);
    const itemState = withInferred.find(
      ({ item, blockedOn, inferred }) =>
        cycle.has(item.id) && ![...blockedOn, ...(inferred?.after ?? [])].every(isOutside),
    );
    if (!itemState) return;
    itemState.blockedOn = itemState.blockedOn.filter(isOutside);
    if (itemState.inferred?.after)
      itemState.inferred = { ...itemState.inferred, after: itemState.inferred.after.filter(isOutside) };
  }
}

/** Forgets the item, or marks it to be forgotten once its attempt or its landing is over. */
export function withdraw(state: MutableState, itemState: MutableItemState): void {
  const { id } = itemState.item;
  itemState.isWithdrawn = true;
  state.scheduler.splits.delete(id);
  if (isLanding(state, id)) return;
  removeItemEntry(state, id);
  if (hasLiveAttempt(itemState)) return;
  state.plan.items.delete(id);
  leaveBacklog(state, itemState);
  if (isTicked(itemState)) state.plan.ticks = state.plan.ticks.filter((item) => item.id !== id);
  state.plan.revision += 1;
}

function isReordered({ plan }: MutableState, ids: readonly string[]): boolean {
  const stays = new Set(ids);
  const before = [...plan.items].filter(([id, { isListed }]) => isListed && stays.has(id));
  return ids.filter((id) => plan.items.get(id)?.isListed).some((id, index) => id !== before[index]?.[0]);
}

function adoptItem(state: MutableState, item: Item): void {
  const itemState = state.plan.items.get(item.id);
  if (!itemState) {
    state.plan.items.set(item.id, newItemState(item, 'plan'));
    return;
  }
  const before = itemState.item;
  itemState.item = item;
  if (!itemState.isListed && itemState.inferred)
    itemState.inferred = { ...itemState.inferred, ...fieldsLostInWriting(before, item) };
  // What the fleet landed stays landed, even if a stale editor buffer unticks it.
  if (itemState.landed) return;
  if (item.done) {
    skip(state, itemState);
    itemState.status = 'landed';
  } else if (item.skipped !== undefined && before.skipped === undefined) skip(state, itemState);
  else if (
    itemState.status === 'landed' ||
    (itemState.status === 'skipped' && before.skipped !== undefined && item.skipped === undefined)
  ) {
    itemState.status = item.skipped === undefined ? 'waiting' : 'skipped';
    if (item.skipped === undefined) reopen(state, itemState);
  }
}

/** The fields of an item of ours that the plan's format could not hold. */
function fieldsLostInWriting(ours: Item, read: Item): MutableItemState['inferred'] {
  const lists = (['after', 'touches', 'allow'] as const).filter(
    (field) => read[field].length < ours[field].length,
  );
  return {
    ...Object.fromEntries(lists.map((field) => [field, ours[field]])),
    ...(!read.verify && ours.verify && { verify: ours.verify }),
  };
}

function skip(state: MutableState, itemState: MutableItemState): void {
  removeItemEntry(state, itemState.item.id);
  state.scheduler.splits.delete(itemState.item.id);
  itemState.status = 'skipped';
  itemState.parked = undefined;
}

/** Gives the item its attempts back. */
export function reopen(state: MutableState, itemState: MutableItemState): void {
  state.scheduler.splits.delete(itemState.item.id);
  if (itemState.status !== 'queued' && itemState.status !== 'landed') {
    itemState.status = hasLiveAttempt(itemState) ? 'running' : 'waiting';
  }
  itemState.parked = undefined;
  itemState.next = undefined;
  itemState.isTaken = undefined;
  itemState.resolverRuns = 0;
  itemState.clashes = [];
  itemState.failures = 0;
  itemState.signalDeaths = [];
  itemState.notBefore = 0;
}

function hasLiveAttempt(itemState: MutableItemState): boolean {
  return itemState.attempts.some((attempt) => !attempt.outcome);
}

export function newItemState(item: Item, origin: Origin): MutableItemState {
  return {
    item,
    origin,
    status: item.done ? 'landed' : item.skipped === undefined ? 'waiting' : 'skipped',
    isListed: false,
    isWithdrawn: false,
    attempts: [],
    failures: 0,
    signalDeaths: [],
    notBefore: 0,
    blockedOn: [],
    contested: [],
    clashes: [],
    resolverRuns: 0,
    allowed: [],
    replies: [],
  };
}
