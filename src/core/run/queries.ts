import type { State } from '../state.js';

/** A run that could not even start binds nobody to its plan and target. */
export function isUnderWay(state: State | undefined): boolean {
  if (!state || state.run.isAbandoned || state.run.ended?.state === 'achieved') return false;
  if (state.mission && !state.run.ended?.cannotRun) return true;
  return (
    state.attempts.lastId + state.scheduler.lastConsult > 0 ||
    state.plan.signs.length > 0 ||
    state.remote.resolution !== undefined ||
    [...state.plan.backlog].some(({ status, item }) => status === 'skipped' && item.skipped === undefined)
  );
}
