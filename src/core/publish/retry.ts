import type { Policy } from '../policy.js';
import { backoffMs } from '../run/backoff.js';
import type { PublishError } from './events.js';
import type { RetryState } from './state.js';

const MAX_LAST_TRIES = 4;
/** No last try starts later than this after the first, so a remote that hangs is waited for once. */
const LAST_TRIES_MS = 20_000;
/** `limits.backoff` may be 0, and someone else's server is no place for a tight loop. */
const MIN_BACKOFF_MS = 50;

export function beginTry<Request>(
  retry: RetryState<Request>,
  request: Request,
  isLast: boolean,
  at: number,
): void {
  const { count = 0, since = at } = retry.lastTries ?? {};
  retry.running = request;
  if (isLast || retry.lastTries) retry.lastTries = { count: count + 1, since };
}

export function endTry(retry: RetryState<unknown>, error: PublishError | undefined, at: number): void {
  const before = retry.lastError;
  retry.running = undefined;
  retry.endedAt = at;
  retry.lastError = error && {
    ...error,
    failures: (before?.failures ?? 0) + 1,
    isNew: before?.kind !== error.kind,
  };
  if (!error) retry.lastTries = undefined;
}

/** When the back-off is over, or 0 if the last try succeeded. */
export function retryAt({ lastError, endedAt = 0, lastTries }: RetryState<unknown>, policy: Policy): number {
  if (!lastError) return 0;
  const waitMs = backoffMs(policy.limits, lastTries?.count ?? lastError.failures);
  return endedAt + Math.max(MIN_BACKOFF_MS, Math.min(waitMs, policy.push?.everyMs ?? waitMs));
}

export function hasGivenUp({ lastTries }: RetryState<unknown>, now: number): boolean {
  return (
    lastTries !== undefined && (lastTries.count >= MAX_LAST_TRIES || now - lastTries.since > LAST_TRIES_MS)
  );
}
