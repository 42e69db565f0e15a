import { listOf, plural } from '../../base/text.js';
import type { Setback } from '../attempts/outcome.js';
import { mayReplan } from '../drift/signals.js';
import type { Event } from '../events.js';
import { isInPlan } from '../plan/queries.js';
import type { ItemState } from '../plan/state.js';
import type { State } from '../state.js';
import type { Conflict } from './events.js';
import { itemOf } from './queries.js';
import type { Entry } from './state.js';

/** Sends back work that the gates turned down. */
export function refuseRed(state: State, entry: Entry, setback: Setback): Event[] {
  const known = ownerOf(state, entry);
  return [
    { type: 'entry-refused', entry: entry.id, item: itemOf(entry), setback },
    ...(known ? parkIfSpent(state, known, setback.reason) : []),
  ];
}

/** Sends back work that no longer merges: to the resolver, else to be redone, else to a person. */
export function refuseConflict(
  state: State,
  entry: Entry,
  { files, evidence, isMechanical }: Conflict,
): Event[] {
  const { hasResolver, conflicts, limits } = state.rules;
  const known = ownerOf(state, entry);
  const reason = `conflicts with landed work in ${listOf(files)}`;
  const canResolve = isMechanical || (hasResolver && conflicts !== 'person');
  // The line may move on under each resolution, so they need a bound of their own.
  const toResolver = Boolean(known && !known.reset && canResolve && known.resolverRuns < limits.attempts);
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
  if (!known || toResolver || mayRedoConflict(state, known)) return events;
  return [...events, { type: 'item-parked', item: known.item.id, kind: 'conflict', reason }];
}

/** For a failure that is about to be recorded: parks the item if that is its last. */
export function parkIfSpent(state: State, known: ItemState, reason: string): Event[] {
  const item = known.item.id;
  if (known.conflict) {
    const summary = `conflicts with landed work in ${listOf(known.conflict.files)}, and its resolution failed: ${reason}`;
    return mayRedoConflict(state, known)
      ? []
      : [{ type: 'item-parked', item, kind: 'conflict', reason: summary }];
  }
  if (known.reset) return [{ type: 'item-parked', item, kind: 'attempts', reason }];
  if (hasAttemptLeft(state, known)) return [];
  const summary = `${plural(known.failures + 1, 'attempt')} failed; the last: ${reason}`;
  return (
    wantSplit(state, known, summary) ?? [{ type: 'item-parked', item, kind: 'attempts', reason: summary }]
  );
}

/** Undefined where the scheduler may not split the item. */
export function wantSplit(state: State, known: ItemState, reason: string): Event[] | undefined {
  return isInPlan(known) && mayReplan(state)
    ? [{ type: 'split-wanted', item: known.item.id, reason }]
    : undefined;
}

/** A conflict that a person has taken in hand goes back to them. */
function mayRedoConflict(state: State, known: ItemState): boolean {
  return (
    !known.reset &&
    state.rules.conflicts !== 'person' &&
    known.attempts.at(-1)?.kind !== 'check' &&
    hasAttemptLeft(state, known)
  );
}

function hasAttemptLeft(state: State, known: ItemState): boolean {
  return known.failures + 1 < state.rules.limits.attempts;
}

function ownerOf(state: State, entry: Entry): ItemState | undefined {
  return entry.kind === 'item' ? state.items.get(entry.attempt.item) : undefined;
}
