import { noteEnd } from '../drift/tallies.js';
import { forgetRedVerdicts } from '../gates/fold.js';
import { isLanding } from '../green-line/queries.js';
import { removeItemEntry } from '../queue/chain.js';
import type { Reducers } from '../reducers.js';
import type { State } from '../state.js';
import { queueChange } from './changes.js';
import type { Origin } from './events.js';
import { chainLengths, findCycle } from './graph.js';
import type { Item } from './item.js';
import { isInPlan, prerequisites } from './queries.js';
import type { ItemState } from './state.js';

export const planReducers = {
  'plan-read': (state, { ids, changed, declaresOrder = false }) => {
    state.declaresOrder = declaresOrder;
    // A person's order outweighs the scheduler's, though not its dependencies.
    if (isReordered(state, ids)) for (const known of state.backlog) known.rank = undefined;
    for (const item of changed) adoptItem(state, item);
    const inFileOrder = new Map<string, ItemState>();
    for (const id of ids) {
      const known = state.items.get(id);
      if (!known) continue;
      known.isListed = true;
      known.isWithdrawn = false;
      inFileOrder.set(id, known);
    }
    for (const [id, known] of state.items) {
      if (inFileOrder.has(id)) continue;
      if (known.isListed && !known.landed) withdraw(state, known);
      known.isListed = false;
      if (state.items.has(id)) inFileOrder.set(id, known);
    }
    state.items = inFileOrder;
    rankBacklog(state);
  },

  'items-added': (state, { items, origin }) => {
    for (const item of items) state.items.set(item.id, { ...newItemState(item, origin), inferred: {} });
    rankBacklog(state);
    if (origin !== 'follow-up') return;
    state.watch.followUps.push(...items.map(({ id }) => id));
    // One `after` would make a plan that declared no order read as one that declares it all.
    const add = state.declaresOrder ? items : items.map((item) => ({ ...item, after: [] }));
    queueChange(state, { subject: 'Add follow-up items to the plan', add });
  },

  'sign-added': (state, { sign }) => {
    state.signs.push(sign);
    queueChange(state, { subject: 'Add a sign', signs: [sign] });
  },

  'records-written': (state, { changes }) => {
    for (const id of changes) {
      for (const { text } of state.changes.get(id)?.signs ?? []) state.writtenSigns.add(text);
      state.changes.delete(id);
    }
  },

  'item-parked': (state, { item, kind, reason }) => {
    const known = state.items.get(item);
    state.splits.delete(item);
    if (known?.status !== 'waiting') return;
    known.status = 'parked';
    known.parked = { kind, reason };
    if (kind === 'attempts' && isInPlan(known)) noteEnd(state.watch, item, true);
  },

  'item-retried': (state, { item, allow }) => {
    const known = state.items.get(item);
    if (!known) return;
    known.allowed.push(...allow);
    known.blockedOn = [];
    if (known.reset)
      known.reset = {
        reverts: known.reset.reverts,
        remaining: known.reset.reverts.map(({ commit }) => commit),
      };
    reopen(state, known);
    forgetRedVerdicts(state);
  },

  'item-answered': (state, { item, answer }) => {
    const known = state.items.get(item);
    if (!known) return;
    known.replies.push({ question: known.parked?.reason ?? '', answer });
    reopen(state, known);
  },

  'item-skipped': (state, { item }) => {
    const known = state.items.get(item);
    if (!known) return;
    skip(state, known);
    // No plan holds these, so nobody could tick them to free what waits for them.
    if (known.origin === 'reset' || known.origin === 'shared-fix') withdraw(state, known);
  },

  'item-withdrawn': (state, { item }) => {
    const known = state.items.get(item);
    if (known) withdraw(state, known);
  },
} satisfies Partial<Reducers>;

/** Longest chain of dependants first, then the scheduler's order, then the file's. */
export function rankBacklog(state: State): void {
  const open = [...state.items.values()].filter((known) => known.status !== 'landed');
  breakCycles(open);
  const lengths = chainLengths(open.map((known) => ({ id: known.item.id, after: prerequisites(known) })));
  const lengthOf = (known: ItemState): number => lengths.get(known.item.id) ?? 1;
  const rankOf = (known: ItemState): number => known.rank ?? state.lastRank + 1;
  state.backlog = new Set(open.sort((a, b) => lengthOf(b) - lengthOf(a) || rankOf(a) - rankOf(b)));
}

/** An edit to the plan may contradict what a worker or the scheduler worked out before. The plan's word stands. */
function breakCycles(open: ItemState[]): void {
  const guessed = open.filter((known) => prerequisites(known).length > known.item.after.length);
  while (guessed.length > 0) {
    const cycle = new Set(
      findCycle(open.map((known) => ({ id: known.item.id, after: prerequisites(known) }))),
    );
    const isOutside = (id: string): boolean => !cycle.has(id);
    const known = guessed.find(
      ({ item, blockedOn, inferred }) =>
        cycle.has(item.id) && ![...blockedOn, ...(inferred?.after ?? [])].every(isOutside),
    );
    if (!known) return;
    known.blockedOn = known.blockedOn.filter(isOutside);
    if (known.inferred?.after)
      known.inferred = { ...known.inferred, after: known.inferred.after.filter(isOutside) };
  }
}

/** Forgets the item, or marks it to be forgotten once its attempt or its landing is over. */
export function withdraw(state: State, known: ItemState): void {
  const { id } = known.item;
  known.isWithdrawn = true;
  state.splits.delete(id);
  if (isLanding(state, id)) return;
  removeItemEntry(state, id);
  if (hasLiveAttempt(known)) return;
  state.items.delete(id);
  state.backlog.delete(known);
}

function isReordered({ items }: State, ids: string[]): boolean {
  const stays = new Set(ids);
  const before = [...items].filter(([id, { isListed }]) => isListed && stays.has(id));
  return ids.filter((id) => items.get(id)?.isListed).some((id, index) => id !== before[index]?.[0]);
}

function adoptItem(state: State, item: Item): void {
  const known = state.items.get(item.id);
  if (!known) {
    state.items.set(item.id, newItemState(item, 'plan'));
    return;
  }
  const before = known.item;
  known.item = item;
  if (!known.isListed && known.inferred)
    known.inferred = { ...known.inferred, ...lostInWriting(before, item) };
  // What the fleet landed stays landed, even if a stale editor buffer unticks it.
  if (known.landed) return;
  if (item.done) {
    skip(state, known);
    known.status = 'landed';
  } else if (item.skipped !== undefined && before.skipped === undefined) skip(state, known);
  else if (
    known.status === 'landed' ||
    (known.status === 'skipped' && before.skipped !== undefined && item.skipped === undefined)
  ) {
    known.status = item.skipped === undefined ? 'waiting' : 'skipped';
    if (item.skipped === undefined) reopen(state, known);
  }
}

/** The fields of an item of ours that the plan's format could not hold. */
function lostInWriting(ours: Item, read: Item): ItemState['inferred'] {
  const lists = (['after', 'touches', 'allow'] as const).filter(
    (field) => read[field].length < ours[field].length,
  );
  return {
    ...Object.fromEntries(lists.map((field) => [field, ours[field]])),
    ...(!read.verify && ours.verify && { verify: ours.verify }),
  };
}

function skip(state: State, known: ItemState): void {
  removeItemEntry(state, known.item.id);
  state.splits.delete(known.item.id);
  known.status = 'skipped';
  known.parked = undefined;
}

/** Gives the item its attempts back. */
export function reopen(state: State, known: ItemState): void {
  state.splits.delete(known.item.id);
  if (known.status !== 'queued' && known.status !== 'landed') {
    known.status = hasLiveAttempt(known) ? 'running' : 'waiting';
  }
  known.parked = undefined;
  known.next = undefined;
  known.resolverRuns = 0;
  known.failures = 0;
  known.signalDeaths = [];
  known.notBefore = 0;
}

function hasLiveAttempt(known: ItemState): boolean {
  return known.attempts.some((attempt) => !attempt.outcome);
}

export function newItemState(item: Item, origin: Origin): ItemState {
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
    resolverRuns: 0,
    allowed: [],
    replies: [],
  };
}
