import { slug } from '../plan/item.js';
import { isWithUser } from '../plan/queries.js';
import type { ItemState } from '../plan/state.js';
import { retryAt } from '../publish/retry.js';
import type { State } from '../state.js';
import { isIssuePlan } from './plan-name.js';
import type { SyncPoint } from './state.js';

/** Where an item is discussed. */
export type Place = { issue: number } | { thread: string } | { pullRequest: string };

/** A parked item, and the comment that stands for it. */
export interface Question {
  key: string;
  itemState: ItemState;
  place: Place;
}

export function syncPointOf(state: State): SyncPoint {
  return { line: state.line.commit, pushed: state.remote.commit, pullRequest: followedPullRequest(state) };
}

/** The URL of the pull request whose checks and threads are read. One that is over is read only to settle comments. */
export function followedPullRequest(state: State): string | undefined {
  const { policy, remote, github } = state;
  if (!policy.github || !policy.push?.pr || !remote.isSeen) return undefined;
  const isFollowed = policy.github.feedback > 0 && remote.pullRequest?.status === 'open';
  return isFollowed || github.feedback.size > 0 ? remote.pullRequest?.url : undefined;
}

/** Work that is held or taken is already in the user's hands, so it asks nothing. */
export function openQuestions(state: State): Question[] {
  return [...state.plan.backlog].flatMap((itemState) => {
    const { parked, attempts, item } = itemState;
    const place = parked && !isWithUser(itemState) ? placeOf(state, itemState) : undefined;
    const key = `${parked?.kind}-${state.run.id}-${attempts.at(-1)?.id ?? slug(item.id)}`;
    return place ? { key, itemState, place } : [];
  });
}

export function unaskedQuestions(state: State): Question[] {
  return openQuestions(state).filter(({ key }) => !state.github.settled.has(key));
}

/** The same in every run, so that a later one finds an earlier one's reply. */
export function replyKey(item: string): string {
  return `landed-${item}`;
}

/** The landed items whose review threads have not been told. */
export function unrepliedItems(state: State): string[] {
  const { github, plan } = state;
  if (followedPullRequest(state) === undefined) return [];
  return [...github.feedback.values()]
    .filter(
      ({ item, thread }) => thread && plan.items.get(item)?.landed && !github.settled.has(replyKey(item)),
    )
    .map(({ item }) => item);
}

/** A reply names a commit, so it waits for the push. */
export function hasRepliesToWrite(state: State): boolean {
  return state.github.synced?.pushed !== state.remote.commit && unrepliedItems(state).length > 0;
}

/** Set while an item's landing is reverted, and its issue may have to be opened again. */
export function reopeningKey({ run, github }: State, itemState: ItemState): string | undefined {
  const { item, revertedFor, landed, attempts } = itemState;
  if (item.issue === undefined || revertedFor === undefined || landed) return undefined;
  const landings = attempts.filter(({ outcome, refusal }) => outcome?.kind === 'done' && !refusal).length;
  const key = `reverted-${run.id}-${item.issue}-${landings}`;
  return github.settled.has(key) ? undefined : key;
}

/** How many more failed checks and threads may become items. */
export function feedbackRoom({ policy, github }: State): number {
  return Math.max(0, (policy.github?.feedback ?? 0) - github.feedback.size);
}

/** Whether a run that has done its work stays for the pull request's checks and reviews. */
export function awaitsFeedback(state: State): boolean {
  const { policy, run, remote } = state;
  const isOpen = policy.push?.pr !== undefined && remote.pullRequest?.status === 'open';
  return policy.attended && !run.ending && isOpen && feedbackRoom(state) > 0;
}

/** When a sync that failed is tried again. */
export function syncRetryAt({ github: { sync, limitedUntil = 0 }, policy }: State): number {
  const nextPollAt = (sync.endedAt ?? 0) + (policy.github?.everyMs ?? 0);
  return Math.max(limitedUntil, Math.min(retryAt(sync, policy), nextPollAt));
}

function placeOf(state: State, { item }: ItemState): Place | undefined {
  const issue = isIssuePlan(state.plan.path) ? (item.issue ?? state.github.parts.get(item.id)) : undefined;
  if (issue !== undefined) return { issue };
  const feedback = state.github.feedback.get(item.id);
  const pullRequest = followedPullRequest(state);
  if (!feedback || pullRequest === undefined) return undefined;
  return feedback.thread === undefined ? { pullRequest } : { thread: feedback.thread };
}
