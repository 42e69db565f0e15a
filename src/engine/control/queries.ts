import { UserError } from '../../base/user-error.js';
import { fold } from '../../core/fold.js';
import type { State } from '../../core/state.js';
import { readJournal } from '../journal/journal.js';
import type { Paths } from '../storage/paths.js';
import { readWithLiveness } from './liveness.js';

/** What the pure queries of `core/views` take: `needsYou`, `nextAction`, `pendingConflicts` and the rest. */
export interface RunSnapshot {
  state: State;
  isAlive: boolean;
}

/** The last run, live or not. Undefined in a repository that has had none. */
export function readRun(paths: Paths): RunSnapshot | undefined {
  const [state, isAlive] = readWithLiveness(paths, () => readState(paths));
  return state && { state, isAlive };
}

export function readState(paths: Paths): State | undefined {
  return fold(readJournal(paths.journal).events);
}

export function requireState(paths: Paths): State {
  const state = readState(paths);
  if (!state) throw noRunError();
  return state;
}

export function noRunError(): UserError {
  return new UserError('this repository has had no run yet', 'Start one with: supervise');
}

export function requireRun(paths: Paths): RunSnapshot {
  const run = readRun(paths);
  if (!run) throw noRunError();
  return run;
}
