import { shellQuote } from '../../base/text.js';
import type { Drift, Signal } from './events.js';

const RESPONSES: Record<Drift['response'], string> = {
  fix: 'have one item fix it',
  regenerate: 'regenerate the plan',
  reset: 'revert it and what was built on it',
};

const WHERE_TO_LOOK: Record<Signal, (item: string) => string> = {
  sameFailure: (item) => `Mend their common cause. It shows in: supervise logs ${item}`,
  stalled: (item) => `See whether the items are too big or the gates too strict: supervise logs ${item}`,
  parked: (item) => `See whether the plan still fits the code: supervise logs ${item}`,
  goal: () => 'Plan what the goal still lacks.',
  specs: () => 'Check the plan against the new specs.',
  undo: () => 'Two items want opposite things. Decide which is right.',
  followUps: () => 'Prune the follow-ups at the end of the plan.',
  redLine: () => 'Commit a fix, or go back with: supervise reset',
  review: () => 'Read the latest landings, and go back with `supervise reset` if the reviewer is right.',
};

/** What a person should do about drift that the fleet has not responded to. */
export function adviceOn({ status, signal, response, items }: Drift): string {
  if (status === 'asking')
    return `To ${RESPONSES[response]}: supervise approve. To leave it: supervise dismiss`;
  return WHERE_TO_LOOK[signal](shellQuote(items[0] ?? 'ITEM'));
}
