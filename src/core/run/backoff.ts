import type { Rules } from '../policy.js';

const MAX_BACKOFF_MS = 10 * 60_000;

/** Doubles with each setback in a row, counted from 1. */
export function backoffMs(limits: Rules['limits'], setbacks: number): number {
  return Math.min(limits.backoffMs * 2 ** Math.min(setbacks - 1, 30), MAX_BACKOFF_MS);
}

export function recentDeaths(times: number[], limits: Rules['limits'], now: number): number[] {
  return times.filter((time) => now - time < limits.signalPeriodMs);
}
