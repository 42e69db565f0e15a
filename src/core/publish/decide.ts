import type { Event } from '../events.js';
import { confirmedFailure, isGreen } from '../gates/queries.js';
import type { End } from '../run/events.js';
import type { State } from '../state.js';
import {
  describePublishError,
  hasAnythingToPublish,
  isPublished,
  nextPushCommit,
  remoteBranch,
  reportedStateOf,
  whyPushIsBlocked,
} from './queries.js';
import { hasGivenUp, retryAt } from './retry.js';
import type { RetryState } from './state.js';

/** Pushes what has landed, fetches others' pushes, and keeps the pull request up to date. Nothing waits for these. */
export function decidePublishing(state: State, now: number): Event[] {
  const { policy, remote, line } = state;
  if (!policy.push || state.run.ending?.state === 'stopped') return [];
  const { everyMs } = policy.push;
  const isDue = (retry: RetryState<unknown>, isUrgent: boolean): boolean =>
    !retry.running &&
    (retry.lastError ? now >= retryAt(retry, policy) : isUrgent || now >= (retry.endedAt ?? 0) + everyMs);

  const push = whyPushIsBlocked(state) ? undefined : nextPushCommit(state);
  // Do not fetch while an earlier fetch is being merged: the comparison with the green line would be stale.
  const isJoining = line.move?.kind === 'join' && remote.relation === 'ahead';
  if (!isJoining && isDue(remote.sync, push !== undefined || !remote.isSeen))
    return [{ type: 'sync-started', push }];
  // Keep polling a closed pull request, since it may be reopened.
  const isClosed = remote.pullRequest !== undefined && remote.pullRequest.status !== 'open';
  const isWanted = mayHavePullRequest(state) && (isClosed || isReportOutdated(state));
  return isWanted && isDue(remote.update, !remote.reported) ? [{ type: 'pr-update-started' }] : [];
}

/**
 * Merges the remote's commits before the queue's work, but only once between two landings, so that a busy remote
 * cannot starve the fleet.
 */
export function joinRemoteFirst(state: State): Event[] {
  return state.line.isJoin ? [] : joinRemote(state);
}

/** Merges the remote's commits when the queue and the workers have nothing to start. */
export function joinRemoteWhenIdle(state: State): Event[] {
  return state.queue.chain.length > 0 || state.queue.isBuilding || state.run.ending ? [] : joinRemote(state);
}

function joinRemote(state: State): Event[] {
  const { remote, line, target, policy } = state;
  const { commit, relation, conflicts, isSeen, sync } = remote;
  if (!policy.push || !isSeen || !commit || relation !== 'ahead' || conflicts || sync.running) return [];
  if (line.move || target.relation === 'rewritten' || state.run.ending?.state === 'stopped') return [];
  // Wait for the green line's verdict, so that a failure after the join is known to come from the remote.
  const isJudged = isGreen(state, line) || confirmedFailure(state, line) !== undefined;
  return isJudged ? [{ type: 'remote-join-started', commit }] : [];
}

/**
 * Makes the last tries to push and to report before a run ends as `end`. If they fail, an achieved run ends as unmet.
 */
export function publishAndEnd(state: State, end: End, now: number): Event[] {
  const { policy, remote } = state;
  if (!policy.push) return [{ type: 'run-ended', end }];
  if (remote.sync.running || remote.update.running) return [];
  const isStopped = end.state === 'stopped';
  const waitsForUser = policy.attended && !state.run.ending && end.state === 'achieved';
  const mayTry = (retry: RetryState<unknown>): boolean =>
    isStopped ? !retry.lastTries : waitsForUser || !hasGivenUp(retry, now);
  const isTime = (retry: RetryState<unknown>): boolean =>
    (!waitsForUser && !retry.lastTries) || now >= retryAt(retry, policy);
  const isLast = !waitsForUser;

  const blocker = whyPushIsBlocked(state);
  const push = blocker ? undefined : nextPushCommit(state);
  if (!isStopped && push !== undefined && mayTry(remote.sync))
    return isTime(remote.sync) ? [{ type: 'sync-started', push, isLast }] : [];

  const unmetEnd = blocker ?? unpublished(state);
  if (unmetEnd && waitsForUser) return [];
  const final = end.state === 'achieved' ? (unmetEnd ?? published(state, end)) : end;
  const isReportDue =
    mayHavePullRequest(state) && (isReportOutdated(state) || remote.reported?.end !== final.state);
  if (isReportDue && mayTry(remote.update) && (!isStopped || remote.pullRequest))
    return isTime(remote.update) ? [{ type: 'pr-update-started', end: final, isLast }] : [];

  const { lastError } = remote.update;
  const isUnreported = isReportDue && lastError && final.state === 'achieved';
  return [{ type: 'run-ended', end: isUnreported ? describePublishError(state, lastError) : final }];
}

function unpublished(state: State): End | undefined {
  if (isPublished(state)) return undefined;
  const { lastError } = state.remote.sync;
  const cause = lastError && describePublishError(state, lastError);
  const why = cause?.reason ?? `${remoteBranch(state)} has commits that have yet to join`;
  return { state: 'unmet', reason: `${state.target.name} is not pushed: ${why}`, remedy: cause?.remedy };
}

function published(state: State, end: End): End {
  return hasAnythingToPublish(state)
    ? { ...end, reason: `${end.reason}; it is pushed to ${state.policy.push?.remote}` }
    : end;
}

function mayHavePullRequest(state: State): boolean {
  const { policy, remote } = state;
  if (!policy.push?.pr || !hasAnythingToPublish(state)) return false;
  return remote.pullRequest !== undefined || (remote.accepted ?? policy.push.pr.fork) !== policy.push.pr.fork;
}

function isReportOutdated(state: State): boolean {
  const { reported } = state.remote;
  const { commit, parked } = reportedStateOf(state);
  return !reported || reported.commit !== commit || reported.parked !== parked;
}
