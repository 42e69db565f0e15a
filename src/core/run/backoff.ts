import type { Policy } from '../policy.js';

const MAX_BACKOFF_MS = 10 * 60_000;

/** Doubles with each failure in a row, counted from 1. */
export function backoffMs(limits: Policy['limits'], failures: number): number {
  return Math.min(limits.backoffMs * 2 ** Math.min(failures - 1, 30), MAX_BACKOFF_MS);
}

export function recentDeaths(times: readonly number[], limits: Policy['limits'], now: number): number[] {
  return times.filter((time) => now - time < limits.signalPeriodMs);
}
