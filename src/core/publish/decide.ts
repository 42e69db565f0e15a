import type { Event } from '../events.js';
import { confirmedFailure, isGreen } from '../gates/queries.js';
import type { End } from '../run/events.js';
import type { State } from '../state.js';
import {
  hasAnythingToPublish,
  isPublished,
  newsOf,
  pushable,
  remoteBranch,
  remoteObstacle,
  troubleOf,
} from './queries.js';
import { hasGivenUp, retryAt } from './retry.js';
import type { Errand } from './state.js';

/** Pushes what has landed, looks for others' pushes, and keeps the pull request up to date. Nothing waits for it. */
export function publish(state: State, now: number): Event[] {
  const { rules, remote, line } = state;
  if (!rules.push || state.ending?.state === 'stopped') return [];
  const { everyMs } = rules.push;
  const isDue = (errand: Errand<unknown>, isUrgent: boolean): boolean =>
    !errand.running &&
    (errand.trouble ? now >= retryAt(errand, rules) : isUrgent || now >= (errand.endedAt ?? 0) + everyMs);

  const push = remoteObstacle(state) ? undefined : pushable(state);
  // A look is weighed against the line, which must not be taking in an earlier look's commits meanwhile.
  const isJoining = line.move?.kind === 'join' && remote.relation === 'ahead';
  if (!isJoining && isDue(remote.sync, push !== undefined || !remote.isSeen))
    return [{ type: 'sync-started', push }];
  // One that was closed may be opened again.
  const isShut = remote.pullRequest !== undefined && remote.pullRequest.status !== 'open';
  const isWanted = mayHavePullRequest(state) && (isShut || hasNews(state));
  return isWanted && isDue(remote.update, !remote.reported) ? [{ type: 'pr-update-started' }] : [];
}

/** Ahead of the merge queue, but only once between two landings: a busy remote must not starve the fleet. */
export function joinRemoteFirst(state: State): Event[] {
  return state.line.isJoin ? [] : joinRemote(state);
}

/** Once the queue and the workers have had their turn. */
export function joinRemoteWhenIdle(state: State): Event[] {
  return state.chain.length > 0 || state.isBuilding || state.ending ? [] : joinRemote(state);
}

function joinRemote(state: State): Event[] {
  const { remote, line, target, rules } = state;
  const { commit, relation, conflicts, isSeen, sync } = remote;
  if (!rules.push || !isSeen || !commit || relation !== 'ahead' || conflicts || sync.running) return [];
  if (line.move || target.relation === 'rewritten' || state.ending?.state === 'stopped') return [];
  // With a verdict on the line first, a red one afterwards is known to be theirs.
  const isJudged = isGreen(state, line) || confirmedFailure(state, line) !== undefined;
  return isJudged ? [{ type: 'remote-join-started', commit }] : [];
}

/** For a run that would end now as `end`: the last tries, and then how it does end. */
export function publishAndEnd(state: State, end: End, now: number): Event[] {
  const { rules, remote } = state;
  if (!rules.push) return [{ type: 'run-ended', end }];
  if (remote.sync.running || remote.update.running) return [];
  const isStopped = end.state === 'stopped';
  const waitsForPerson = rules.attended && !state.ending && end.state === 'achieved';
  const mayTry = (errand: Errand<unknown>): boolean =>
    isStopped ? !errand.lastTries : waitsForPerson || !hasGivenUp(errand, now);
  const isTime = (errand: Errand<unknown>): boolean =>
    (!waitsForPerson && !errand.lastTries) || now >= retryAt(errand, rules);
  const isLast = !waitsForPerson;

  const stuck = remoteObstacle(state);
  const push = stuck ? undefined : pushable(state);
  if (!isStopped && push !== undefined && mayTry(remote.sync))
    return isTime(remote.sync) ? [{ type: 'sync-started', push, isLast }] : [];

  const shortfall = stuck ?? unpublished(state);
  if (shortfall && waitsForPerson) return [];
  const final = end.state === 'achieved' ? (shortfall ?? published(state, end)) : end;
  const owesReport = mayHavePullRequest(state) && (hasNews(state) || remote.reported?.end !== final.state);
  if (owesReport && mayTry(remote.update) && (!isStopped || remote.pullRequest))
    return isTime(remote.update) ? [{ type: 'pr-update-started', end: final, isLast }] : [];

  const { trouble } = remote.update;
  const isUnreported = owesReport && trouble && final.state === 'achieved';
  return [{ type: 'run-ended', end: isUnreported ? troubleOf(state, trouble) : final }];
}

function unpublished(state: State): End | undefined {
  if (isPublished(state)) return undefined;
  const { trouble } = state.remote.sync;
  const cause = trouble && troubleOf(state, trouble);
  const why = cause?.reason ?? `${remoteBranch(state)} has commits that have yet to join`;
  return { state: 'unmet', reason: `${state.target.name} is not pushed: ${why}`, remedy: cause?.remedy };
}

function published(state: State, end: End): End {
  return hasAnythingToPublish(state)
    ? { ...end, reason: `${end.reason}; it is pushed to ${state.rules.push?.remote}` }
    : end;
}

function mayHavePullRequest(state: State): boolean {
  const { rules, remote } = state;
  if (!rules.push?.pr || !hasAnythingToPublish(state)) return false;
  return remote.pullRequest !== undefined || (remote.accepted ?? rules.push.pr.fork) !== rules.push.pr.fork;
}

function hasNews(state: State): boolean {
  const { reported } = state.remote;
  const { commit, parked } = newsOf(state);
  return !reported || reported.commit !== commit || reported.parked !== parked;
}
