import type { State } from '../state.js';
import type { Sign } from './events.js';
import type { Item } from './item.js';
import type { PlanChange } from './state.js';

/** What the fleet has to say in the plan and the signs. */
export interface Amendments {
  changes: PlanChange[];
  /** The list may grow at its end, and changes in no other way. */
  ticks: readonly Item[];
}

export function signsOf({ changes }: Amendments): Sign[] {
  return changes.flatMap(({ signs }) => signs);
}

/** All that has landed on the green line, and that the user's files may lack. */
export function landedAmendments({ plan }: State): Amendments {
  return {
    changes: [...plan.changes.values()].filter(({ hasLanded }) => hasLanded),
    ticks: plan.ticks,
  };
}
