import type { DeepReadonly } from '../../base/deep-readonly.js';
import { listOf, plural } from '../../base/text.js';
import { describeFailure } from '../attempts/describe-failure.js';
import { mayReplan } from '../drift/signals.js';
import type { Event } from '../events.js';
import type { GateFailure } from '../gates/events.js';
import { selectionOf, testNames } from '../gates/events.js';
import { isInPlan } from '../plan/queries.js';
import type { ItemState } from '../plan/state.js';
import type { State } from '../state.js';
import type { Conflict } from './events.js';
import { itemOf } from './queries.js';
import type { QueueEntry } from './state.js';

/** From its second clash on an item is redone with no other work under way, so few come to this. */
const MAX_FREE_CLASHES = 3;

/** Sends back work that the gates turned down. */
export function refuseRed(state: State, entry: DeepReadonly<QueueEntry>, failure: GateFailure): Event[] {
  const itemState = ownerOf(state, entry);
  return [
    redRefusal(entry, failure),
    ...(itemState ? parkIfSpent(state, itemState, describeFailure(failure)) : []),
  ];
}

/** Sends back work that passes on its own base and fails once merged, to be redone on the new tip. */
export function refuseClash(state: State, entry: DeepReadonly<QueueEntry>, failure: GateFailure): Event[] {
  const clashed = {
    ...failure,
    reason: `it passed on its own base, but not with what has landed since: ${failure.reason}`,
  };
  const itemState = ownerOf(state, entry);
  if (itemState?.isTaken || (itemState?.clashes.length ?? 0) >= MAX_FREE_CLASHES)
    return refuseRed(state, entry, clashed);
  return [{ ...redRefusal(entry, clashed), clash: failure.tests?.[0]?.name ?? failure.name }];
}

function redRefusal(
  entry: DeepReadonly<QueueEntry>,
  failure: GateFailure,
): Extract<Event, { type: 'entry-refused' }> {
  const { reason, evidence } = failure;
  return {
    type: 'entry-refused',
    entry: entry.id,
    item: itemOf(entry),
    setback: { reason, evidence },
    tests: testNames(failure),
    only: selectionOf(failure),
  };
}

/** Sends back work that no longer merges: to the resolver, else to be redone, else to the user. */
export function refuseConflict(
  state: State,
  entry: QueueEntry,
  { files, evidence, isMechanical }: Conflict,
): Event[] {
  const { hasResolver, conflicts, limits } = state.policy;
  const itemState = ownerOf(state, entry);
  const reason = `conflicts with landed work in ${listOf(files)}`;
  const canResolve = isMechanical || (hasResolver && conflicts !== 'person');
  // The line may move on under each resolution, so they need a bound of their own.
  const toResolver = Boolean(
    itemState && !itemState.reset && canResolve && itemState.resolverRuns < limits.attempts,
  );
  const events: Event[] = [
    {
      type: 'entry-refused',
      entry: entry.id,
      item: itemOf(entry),
      setback: { reason, evidence },
      conflicts: files,
      toResolver,
    },
  ];
  if (!itemState || toResolver || mayRedoConflict(state, itemState)) return events;
  return [...events, { type: 'item-parked', item: itemState.item.id, kind: 'conflict', reason }];
}

/** For a failure that is about to be recorded: parks the item if that is its last. */
export function parkIfSpent(state: State, itemState: ItemState, reason: string): Event[] {
  const item = itemState.item.id;
  if (itemState.conflict) {
    const summary = `conflicts with landed work in ${listOf(itemState.conflict.files)}, and its resolution failed: ${reason}`;
    return mayRedoConflict(state, itemState)
      ? []
      : [{ type: 'item-parked', item, kind: 'conflict', reason: summary }];
  }
  if (itemState.isTaken)
    return [{ type: 'item-parked', item, kind: 'taken', reason: `your work did not land: ${reason}` }];
  if (itemState.reset) return [{ type: 'item-parked', item, kind: 'attempts', reason }];
  if (hasAttemptLeft(state, itemState)) return [];
  const summary = `${plural(itemState.failures + 1, 'attempt')} failed; the last: ${reason}`;
  return (
    wantSplit(state, itemState, summary) ?? [{ type: 'item-parked', item, kind: 'attempts', reason: summary }]
  );
}

/** Undefined where the scheduler may not split the item. */
export function wantSplit(state: State, itemState: ItemState, reason: string): Event[] | undefined {
  return isInPlan(itemState) && mayReplan(state)
    ? [{ type: 'split-wanted', item: itemState.item.id, reason }]
    : undefined;
}

/** Whether a worker may redo conflicted work. Once the user has offered a resolution, the conflict goes back to them. */
function mayRedoConflict(state: State, itemState: ItemState): boolean {
  return (
    !itemState.reset &&
    !itemState.isTaken &&
    state.policy.conflicts !== 'person' &&
    itemState.attempts.at(-1)?.kind !== 'check' &&
    hasAttemptLeft(state, itemState)
  );
}

function hasAttemptLeft(state: State, itemState: ItemState): boolean {
  return itemState.failures + 1 < state.policy.limits.attempts;
}

function ownerOf(state: State, entry: QueueEntry): ItemState | undefined {
  return entry.kind === 'item' ? state.plan.items.get(entry.attempt.item) : undefined;
}
