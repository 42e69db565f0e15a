import type { DeepReadonly } from '../../base/deep-readonly.js';
import type { GateFailure } from '../gates/events.js';
import { isGreen } from '../gates/queries.js';
import type { GateRun } from '../gates/state.js';
import type { QueueEntry } from '../queue/state.js';
import { exclusiveItem } from '../repair/queries.js';
import type { MutableState, State } from '../state.js';
import type { CheckedTree, Suspicion } from './state.js';

export type HeldEntry = DeepReadonly<QueueEntry> & { readonly suspicion: DeepReadonly<Suspicion> };

export function heldEntries(state: State): HeldEntry[] {
  return state.queue.waiting.filter((entry): entry is HeldEntry => entry.suspicion !== undefined);
}

/** Undefined for a run that is for no suspect, or whose suspect has been released since it started. */
export function suspicionFor(state: MutableState, run: GateRun): Suspicion | undefined;
export function suspicionFor(state: State, run: GateRun): DeepReadonly<Suspicion> | undefined;
export function suspicionFor(state: State, run: GateRun): DeepReadonly<Suspicion> | undefined {
  if (run.suspect === undefined || run.isCancelled) return undefined;
  return state.queue.waiting.find(({ id }) => id === run.suspect)?.suspicion;
}

/** The entry's work on its own base. Undefined where a failure there might not be the work's. */
export function ownTree(state: State, entry: DeepReadonly<QueueEntry>): CheckedTree | undefined {
  if (entry.kind !== 'item' || exclusiveItem(state)) return undefined;
  const { kind, work, base, startedAt } = entry.attempt;
  const isRedoable = kind === 'work' || kind === 'resolve';
  if (!work || !isRedoable || startedAt < state.gates.basesPassSince) return undefined;
  return { commit: work.commit, key: `own ${work.commit}`, parent: base };
}

/** The failure, with only these of its tests. */
export function withTests(failure: GateFailure, names: readonly string[] | undefined): GateFailure {
  return { ...failure, tests: names && failure.tests?.filter(({ name }) => names.includes(name)) };
}

export function canHaveControl(state: State): boolean {
  return isGreen(state, state.line) && !state.outage.current;
}
