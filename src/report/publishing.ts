import { oneLine, plural } from '../base/text.js';
import type { Recorded } from '../core/events.js';
import type { PullRequest } from '../core/publish/events.js';
import {
  describePublishError,
  isPublished,
  remoteBranch,
  whyPushIsBlocked,
} from '../core/publish/queries.js';
import { retryAt } from '../core/publish/retry.js';
import type { State } from '../core/state.js';
import { formatClock, shortId } from './figures.js';
import { githubLines } from './github.js';

/** Under `push` in `status --json`. */
export interface PushReport {
  remote: string;
  /** The remote holds all of the target. */
  published: boolean;
  /** Where the remote's branch was last seen. */
  commit?: string;
  problem?: string;
  pullRequest?: { url: string; state: PullRequest['status'] };
}

/** A line of progress for publishing. An error is reported when it first occurs, and not at each retry. */
export function describePublishing(event: Recorded, state: State): string | undefined {
  switch (event.type) {
    case 'pushed':
      return `Pushed ${state.target.name} to ${state.policy.push?.remote} (${shortId(event.commit)})`;
    case 'remote-joined':
      return (
        event.point &&
        `New commits on ${remoteBranch(state)} joined the green line (${shortId(event.commit)})`
      );
    case 'remote-seen':
      return event.relation === 'on-line' || event.relation === 'ahead'
        ? undefined
        : describePushBlocker(state);
    case 'remote-conflicted':
      return describePushBlocker(state);
    case 'pr-seen':
      return describePushBlocker(state) ?? describePullRequest(event.pullRequest);
    case 'sync-ended':
    case 'pr-update-ended': {
      const { lastError } = state.remote[event.type === 'sync-ended' ? 'sync' : 'update'];
      return lastError?.isNew && state.run.ending?.state !== 'stopped'
        ? `Warning: ${oneLine(describePublishError(state, lastError).reason, 340).replace(/\.$/, '')}. Trying again meanwhile`
        : undefined;
    }
    default:
      return undefined;
  }
}

export function pushReport(state: State): PushReport | undefined {
  const { policy, remote } = state;
  if (!policy.push) return undefined;
  const lastError = remote.sync.lastError ?? remote.update.lastError;
  return {
    remote: policy.push.remote,
    published: isPublished(state),
    commit: remote.commit ?? undefined,
    problem: (whyPushIsBlocked(state) ?? (lastError && describePublishError(state, lastError)))?.reason,
    pullRequest: remote.pullRequest && { url: remote.pullRequest.url, state: remote.pullRequest.status },
  };
}

/** Where publishing stands, a fact to a line. */
export function publishingLines(state: State): string[] {
  const report = pushReport(state);
  if (!report) return githubLines(state);
  const { remote, published, commit, problem } = report;
  const { pullRequest } = state.remote;
  const done = commit ? `Pushed to ${remoteBranch(state)} (${shortId(commit)})` : 'Nothing to push';
  const pushState = published ? done : `Not pushed to ${remote}`;
  // Leave the problem out if the reason for the run's end already quotes it.
  const isNews = problem !== undefined && !state.run.ended?.reason.includes(problem);
  return [
    isNews ? `${pushState}: ${problem}` : pushState,
    ...(pullRequest ? [describePullRequest(pullRequest)] : []),
    ...githubLines(state),
  ].map((line) => oneLine(line, 600));
}

/** For a live run: what is being tried again, and when. */
export function describeRetries(state: State, now: number): string[] {
  const { policy, remote } = state;
  return [remote.sync, remote.update].flatMap((retry) => {
    const { lastError, running } = retry;
    if (!lastError || !policy.push) return [];
    const leftMs = retryAt(retry, policy) - now;
    const when = running || leftMs <= 0 ? 'now' : `in ${formatClock(leftMs + 999)}`;
    return `Trying again ${when}, after ${plural(lastError.failures, 'failure')}: ${describePublishError(state, lastError).reason}`;
  });
}

function describePullRequest({ url, status }: PullRequest): string {
  return `Pull request${status === 'open' ? '' : ` (${status})`}: ${url}`;
}

function describePushBlocker(state: State): string | undefined {
  const blocker = whyPushIsBlocked(state);
  return blocker && `Needs you: ${blocker.reason}`;
}
