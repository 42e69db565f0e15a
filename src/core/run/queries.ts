import type { State } from '../state.js';

/** A run that could not even start binds nobody to its plan and target. */
export function isUnderWay(state: State | undefined): boolean {
  if (!state || state.isAbandoned || state.ended?.state === 'achieved') return false;
  if (state.mission && !state.ended?.cannotRun) return true;
  return (
    state.lastAttempt + state.lastConsult > 0 ||
    state.signs.length > 0 ||
    state.remote.resolution !== undefined ||
    [...state.backlog].some(({ status, item }) => status === 'skipped' && item.skipped === undefined)
  );
}
