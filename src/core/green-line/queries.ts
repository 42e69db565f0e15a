import type { GateFailure } from '../gates/events.js';
import { confirmedFailure, isGreen, isRegressionSuspected, regressionPoint } from '../gates/queries.js';
import type { State } from '../state.js';

/** Whether the item is in the landing that is under way. Git may hold its commit already, so it cannot be withdrawn. */
export function isLanding({ line: { move } }: State, id: string): boolean {
  return move?.kind === 'landing' && move.landing.items.some(({ item }) => item === id);
}

/** Ordinary work may start from the line, and land on it. */
export function isHealthy(state: State): boolean {
  return isGreen(state, state.line) && !isRegressionSuspected(state) && !state.outage.current;
}

export function lineFailure(state: State): GateFailure | undefined {
  const { line } = state;
  const { regression } = state.gates;
  return (
    confirmedFailure(state, line) ??
    (regression.isSuspect ? confirmedFailure(state, regressionPoint(line)) : undefined)
  );
}

/** The commit that the target may be fast-forwarded to now. */
export function nextTargetCommit(state: State): string | undefined {
  const { line, target } = state;
  const isBehind = target.relation === 'on-line' && target.commit !== line.commit;
  // In a repository with no commits the base is an empty commit that we made. The target does not move for that alone.
  return isBehind && line.commit !== state.run.base && isGreen(state, line) ? line.commit : undefined;
}

/** The target is behind the green line, and nothing is known to be in its way. */
export function isTargetAboutToFollow(state: State): boolean {
  const commit = nextTargetCommit(state);
  return commit !== undefined && state.target.held?.commit !== commit;
}

/** The target holds all that has landed, so the user's plan may be ticked. */
export function isTargetCurrent(state: State): boolean {
  return (state.target.commit ?? state.run.base) === state.line.commit && isGreen(state, state.line);
}

/** The user's new commits join first, so that a conflict with them is an item's to redo and not the user's to resolve. */
export function mustJoinBeforeLanding({ target }: State): boolean {
  return target.relation !== 'on-line' && !target.conflicts;
}
