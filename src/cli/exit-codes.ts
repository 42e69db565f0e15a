import type { End } from '../core/run/events.js';

export const EXIT = {
  achieved: 0,
  internalError: 1,
  cannotStart: 2,
  unmet: 3,
  limit: 4,
  interrupted: 130,
} as const;

export function exitCodeOf(end: End): number {
  if (end.cannotRun) return EXIT.cannotStart;
  return {
    achieved: EXIT.achieved,
    unmet: EXIT.unmet,
    'budget-limited': EXIT.limit,
    stopped: EXIT.interrupted,
  }[end.state];
}
