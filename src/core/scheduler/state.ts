import type { Consult } from './events.js';

export interface SchedulerState {
  /** The question that is being asked. There is one at a time. `key` is the tree that the agent was shown. */
  consult?: Consult & { isCancelled: boolean; key: string };
  lastConsult: number;
  /** The highest place that the scheduler has given an item in its order. */
  lastRank: number;
  /** The items that wait for the scheduler to split them, and why. */
  splits: Map<string, string>;
  /** Counted against `limits.replans`. */
  replans: number;
}
