import { oneLine, plural } from '../base/text.js';
import type { Recorded } from '../core/events.js';
import type { Review } from '../core/github/events.js';
import { awaitsFeedback, syncRetryAt, unaskedQuestions, unrepliedItems } from '../core/github/queries.js';
import { isPublished } from '../core/publish/queries.js';
import type { State } from '../core/state.js';
import { formatClock, shortId } from './figures.js';

/** Under `github` in `status --json`. */
export interface GitHubReport {
  /** The comments and replies that have yet to be written. */
  owed: number;
  problem?: string;
  review?: Review;
}

export function githubReport(state: State): GitHubReport | undefined {
  const { sync, review } = state.github;
  if (!state.policy.github) return undefined;
  const owed = unaskedQuestions(state).length + unrepliedItems(state).length;
  return { owed, problem: sync.lastError?.reason, review };
}

/** A line of progress. A failure is reported when it first occurs, and not at each retry. */
export function describeGitHub(event: Recorded, state: State): string | undefined {
  switch (event.type) {
    case 'comment-settled':
      if (event.problem) return `Warning: ${event.item}: its comment cannot be written: ${event.problem}`;
      return event.url && `${event.item}: commented at ${event.url}`;
    case 'review-seen':
      return describeReview(event.review);
    case 'github-sync-ended':
      return state.github.sync.lastError?.isNew && state.run.ending?.state !== 'stopped'
        ? `Warning: a call to GitHub failed: ${event.problem?.replace(/\.$/, '')}. Trying again meanwhile`
        : undefined;
    case 'pr-update-ended':
      return state.remote.reported?.end === 'achieved' && !event.trouble ? describeWait(state) : undefined;
    default:
      return undefined;
  }
}

/** Where the run stands with GitHub, a fact to a line. */
export function githubLines(state: State): string[] {
  const { owed = 0, problem, review } = githubReport(state) ?? {};
  const failure = problem && `The last call to GitHub failed: ${problem}`;
  return [
    review && describeReview(review),
    owed > 0
      ? `${plural(owed, 'comment')} yet to be written on GitHub${problem ? `: ${problem}` : ''}`
      : failure,
  ].flatMap((line) => (line ? oneLine(line, 600) : []));
}

/** For a live run: what is being tried again and when, or what an idle run waits for. */
export function describeGitHubWaits(state: State, now: number): string[] {
  const { lastError, running } = state.github.sync;
  if (!lastError) return [describeWait(state) ?? []].flat();
  const leftMs = syncRetryAt(state) - now;
  const when = running || leftMs <= 0 ? 'now' : `in ${formatClock(leftMs + 999)}`;
  return [`Trying GitHub again ${when}, after ${plural(lastError.failures, 'failure')}: ${lastError.reason}`];
}

function describeWait(state: State): string | undefined {
  const isDone = state.remote.reported?.end === 'achieved' && isPublished(state);
  return isDone &&
    awaitsFeedback(state) &&
    [...state.plan.backlog].every(({ status }) => status === 'skipped')
    ? 'Waiting for checks and reviews until the pull request is merged. To end sooner: supervise stop'
    : undefined;
}

function describeReview(review: Review): string | undefined {
  const { commit, passed, pending, waiting, failed, threads, overLimit } = review;
  const counts = { failed, 'waiting for a person': waiting, pending, passed };
  const checks = Object.entries(counts).filter(([, count]) => count > 0);
  const parts = [
    checks.length > 0 &&
      `checks on ${shortId(commit)}: ${checks.map(([name, count]) => `${count} ${name}`).join(', ')}`,
    threads > 0 && plural(threads, 'unresolved thread'),
    overLimit > 0 && `${overLimit} left to you, past limits.feedback or limits.attempts`,
  ].filter(Boolean);
  return parts.length > 0 ? `On the pull request: ${parts.join('; ')}` : undefined;
}
