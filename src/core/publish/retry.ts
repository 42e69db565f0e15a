import type { Rules } from '../policy.js';
import { backoffMs } from '../run/backoff.js';
import type { Trouble } from './events.js';
import type { Errand } from './state.js';

const MOST_LAST_TRIES = 4;
/** No last try starts later than this after the first, so a remote that hangs is waited for once. */
const LAST_TRIES_MS = 20_000;
/** `limits.backoff` may be 0, and someone else's server is no place for a tight loop. */
const LEAST_BACKOFF_MS = 50;

export function begin<Cargo>(errand: Errand<Cargo>, cargo: Cargo, isLast: boolean, at: number): void {
  const { count = 0, since = at } = errand.lastTries ?? {};
  errand.running = cargo;
  if (isLast || errand.lastTries) errand.lastTries = { count: count + 1, since };
}

export function conclude(errand: Errand<unknown>, trouble: Trouble | undefined, at: number): void {
  const before = errand.trouble;
  errand.running = undefined;
  errand.endedAt = at;
  errand.trouble = trouble && {
    ...trouble,
    failures: (before?.failures ?? 0) + 1,
    isNew: before?.kind !== trouble.kind,
  };
  if (!trouble) errand.lastTries = undefined;
}

/** When the back-off is over. Without trouble there is none. */
export function retryAt({ trouble, endedAt = 0, lastTries }: Errand<unknown>, rules: Rules): number {
  if (!trouble) return 0;
  const waitMs = backoffMs(rules.limits, lastTries?.count ?? trouble.failures);
  return endedAt + Math.max(LEAST_BACKOFF_MS, Math.min(waitMs, rules.push?.everyMs ?? waitMs));
}

export function hasGivenUp({ lastTries }: Errand<unknown>, now: number): boolean {
  return (
    lastTries !== undefined && (lastTries.count >= MOST_LAST_TRIES || now - lastTries.since > LAST_TRIES_MS)
  );
}
