import { readyItems } from '../attempts/dispatch.js';
import type { State } from '../state.js';

/** Whether the next command resumes this run. One that never got started does not fix the plan and target. */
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

/** Whether an item could start, now or after its back-off. */
export function hasWorkLeft(state: State): boolean {
  return !readyItems(state, Number.POSITIVE_INFINITY).next().done;
}

/** Whether the engine is performing an action whose result has yet to be recorded. */
export function isBusy(state: State): boolean {
  return (
    state.attempts.running.size > 0 ||
    state.gates.running.size > 0 ||
    state.gauntlet.trials.size > 0 ||
    state.queue.isBuilding ||
    state.line.move !== undefined ||
    state.scheduler.consult !== undefined ||
    state.repair.search?.isRunning === true
  );
}
