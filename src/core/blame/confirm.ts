// A suspect is blamed only in this order: it fails, the same check passes without it, and it fails again by itself.
// Failures that an outage causes come in one stretch, so they cannot stand on both sides of a pass.

import type { DeepReadonly } from '../../base/deep-readonly.js';
import type { Event } from '../events.js';
import { REPEAT_BUDGET_MS, repeatsNeeded } from '../flaky/rules.js';
import { hasPassedSince, isRunning } from '../gates/queries.js';
import { startGate, startNarrowRun } from '../gates/start.js';
import { startControl } from '../outage/control.js';
import { itemOf } from '../queue/queries.js';
import { refuseClash, refuseRed } from '../queue/refuse.js';
import { exclusiveItem } from '../repair/queries.js';
import type { State } from '../state.js';
import type { HeldEntry } from './queries.js';
import { canHaveControl, heldEntries } from './queries.js';
import type { Suspicion } from './state.js';

/** The rest of the queue usually passes soon, which is a control for free. After this many runs, one is started. */
const RUNS_TO_WAIT_FOR_A_PASS = 6;

/** Refuses or releases the first suspect whose checks are over. */
export function settleSuspects(state: State): Event[] {
  for (const entry of checkable(state)) {
    const { suspicion } = entry;
    if (suspicion.isCleared) return [{ type: 'suspect-cleared', entry: entry.id, item: itemOf(entry) }];
    if (nextCheck(state, suspicion) !== 'none') continue;
    const passesOnItsBase = suspicion.own !== undefined && suspicion.point.key !== suspicion.own.key;
    return (passesOnItsBase ? refuseClash : refuseRed)(state, entry, suspicion.failure);
  }
  return [];
}

/** Starts the next run that a suspect needs. `isQueueIdle`: no batch is coming whose pass would be a control. */
export function checkSuspects(state: State, isQueueIdle: boolean): Event[] {
  for (const entry of checkable(state)) {
    if (isRunning(state, ({ suspect }) => suspect === entry.id)) continue;
    const events = checkSuspect(state, entry, isQueueIdle);
    if (events.length > 0) return events;
  }
  return [];
}

/** While nothing passes without the fix, only the fix is checked. */
function checkable(state: State): HeldEntry[] {
  const only = exclusiveItem(state)?.item.id;
  return heldEntries(state).filter(
    (entry) => canHaveControl(state) || (only !== undefined && itemOf(entry) === only),
  );
}

function checkSuspect(state: State, entry: HeldEntry, isQueueIdle: boolean): Event[] {
  const { id: suspect, suspicion } = entry;
  const { failure, point, isNarrow, since } = suspicion;
  const items = entry.kind === 'item' ? [entry.attempt.item] : [];
  switch (nextCheck(state, suspicion)) {
    case 'suspect':
      return isNarrow
        ? startNarrowRun(state, failure, point, { items, suspect })
        : startGate(state, 'suspect', point, items, suspect);
    case 'narrow-control':
      return startNarrowRun(state, failure, { commit: point.parent, key: `without ${suspect}` }, { suspect });
    case 'control':
      return isQueueIdle || state.gates.lastId - since >= RUNS_TO_WAIT_FOR_A_PASS ? startControl(state) : [];
    case 'none':
      return [];
  }
}

function nextCheck(
  state: State,
  suspicion: DeepReadonly<Suspicion>,
): 'suspect' | 'narrow-control' | 'control' | 'none' {
  const { failure, foundBy, isNarrow, narrowControl, reds, since } = suspicion;
  // New work has not failed yet, so its first run stands in the place of a red batch.
  const first = foundBy === 'history' ? 1 : 0;
  const isDone = reds >= first + redsNeeded(state, suspicion);
  // A hinted suspect first failed along with others, perhaps for their fault, so its own failures need a pass after them too.
  const needsControl = reds === first || (isDone && (foundBy === 'files' || foundBy === 'search'));
  const hasControl = narrowControl === 'passed' || hasPassedSince(state, failure.name, since);
  if (needsControl && canHaveControl(state)) {
    if (isNarrow && narrowControl === undefined) return 'narrow-control';
    if (!hasControl) return 'control';
  }
  return isDone ? 'none' : 'suspect';
}

function redsNeeded(
  state: State,
  { failure, foundBy, isNarrow, durationMs }: DeepReadonly<Suspicion>,
): number {
  const affordable = REPEAT_BUDGET_MS / Math.max(durationMs, 1);
  // Narrow runs are cheap enough to take no gate on trust.
  if (isNarrow) return repeatsNeeded(state, failure, 0, affordable);
  // A flake would seldom pick the tests of the very files that the work changed.
  const isLikely = foundBy === 'files' || !canHaveControl(state);
  return repeatsNeeded(state, failure, state.flaky.greenRuns, isLikely ? 1 : affordable);
}
