import type { Event } from '../events.js';
import { hasGivenUp } from '../publish/retry.js';
import { unmet } from '../run/blockers.js';
import type { End } from '../run/events.js';
import { remedyOf, START_RUN } from '../run/remedy.js';
import type { State } from '../state.js';
import { isIssuePlan } from './plan-name.js';
import { followedPullRequest, hasRepliesToWrite, syncRetryAt, unaskedQuestions } from './queries.js';

/** How long a rate limit may keep a run that nobody attends from ending. */
const LIMIT_PATIENCE_MS = 120_000;

/** Syncs with GitHub at once when there is something to write, and otherwise at each poll. No work waits for it. */
export function decideGitHub(state: State, now: number): Event[] {
  const { policy, github, run, plan } = state;
  if (!policy.github || github.sync.running || run.ending?.state === 'stopped') return [];
  const pullRequest = followedPullRequest(state);
  if (pullRequest === undefined && !isIssuePlan(plan.path)) return [];
  const isDue = github.sync.lastError
    ? now >= syncRetryAt(state)
    : !github.synced ||
      github.synced.pullRequest !== pullRequest ||
      now >= (github.sync.endedAt ?? 0) + policy.github.everyMs ||
      owesComments(state);
  return isDue ? [{ type: 'github-sync-started' }] : [];
}

/** What comes before a run may end: the last tries to write, and a last look at the issues. Undefined: nothing. */
export function syncBeforeEnd(state: State, now: number): Event[] | undefined {
  const { policy, github, run, plan, line } = state;
  const { sync, limitedUntil, failingSince = now } = github;
  if (!policy.github) return undefined;
  if (sync.running) return [];
  if (run.ending?.state === 'stopped') return undefined;
  const isOwing = owesComments(state);
  const isStale = isIssuePlan(plan.path) && !run.ending && github.synced?.line !== line.commit;
  if (!isOwing && !isStale) return undefined;
  if (isOwing && policy.attended && !run.ending) return [];
  const isHopeless =
    limitedUntil === undefined ? hasGivenUp(sync, now) : limitedUntil > failingSince + LIMIT_PATIENCE_MS;
  // A look that only brings the issues up to date is not worth waiting out a rate limit for.
  if (isHopeless || (limitedUntil !== undefined && !isOwing && github.synced)) return undefined;
  const dueAt = sync.lastTries ? syncRetryAt(state) : (limitedUntil ?? 0);
  return now >= dueAt ? [{ type: 'github-sync-started', isLast: true }] : [];
}

/** A run with a reply left to write is not achieved, so that the same command takes it up again. */
export function endWithReplies(state: State, end: End): End {
  const { lastError } = state.github.sync;
  return end.state === 'achieved' && lastError && hasRepliesToWrite(state)
    ? unmet(
        `a review thread has not had its reply: ${lastError.reason}`,
        remedyOf([START_RUN], (line) => `Once GitHub answers, run: ${line}`),
      )
    : end;
}

function owesComments(state: State): boolean {
  return hasRepliesToWrite(state) || unaskedQuestions(state).length > 0;
}
