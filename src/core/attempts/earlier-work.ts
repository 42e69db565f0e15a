import { modeOf } from '../mission/modes.js';
import type { ItemState } from '../plan/state.js';
import type { State } from '../state.js';
import { isRefunded, type SavedWork } from './outcome.js';
import type { Attempt } from './state.js';

/**
 * The earlier work that an attempt starts from. Where failed work is not carried, the prompt names its commit, and the
 * agent takes what it wants.
 */
export function carriedWork(state: State, { attempts }: ItemState, attempt: Attempt): SavedWork | undefined {
  if (attempt.kind !== 'work') return undefined;
  const evenIfFailed = modeOf(state).carriesFailedWork;
  const last = attempts.findLast(
    ({ id, outcome, work }) =>
      id !== attempt.id && outcome && (work || !(evenIfFailed || isRefunded(outcome))),
  );
  if (last?.refusal?.isByOwner) return last.work;
  const isCarried = last?.kind === 'work' && last.outcome && (evenIfFailed || isRefunded(last.outcome));
  return isCarried ? last.work : undefined;
}

/** The attempt whose worker had finished when a reviewer failed. The next one only checks its work again. */
export function awaitingReview({ attempts }: ItemState): Attempt | undefined {
  const last = attempts.findLast(
    ({ outcome, summary }) => outcome && (summary !== undefined || !isRefunded(outcome)),
  );
  return last?.awaitsReview ? last : undefined;
}
