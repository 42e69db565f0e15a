import { beginTry, endTry } from '../publish/retry.js';
import type { Reducers } from '../reducers.js';
import type { MutableState } from '../state.js';
import { syncPointOf } from './queries.js';

export const githubReducers = {
  'github-sync-started': (state, { isLast = false, at }) =>
    beginTry(state.github.sync, syncPointOf(state), isLast, at),

  'github-sync-ended': ({ github }, { problem, waitMs, at }) => {
    if (problem === undefined) github.synced = github.sync.running;
    github.failingSince = problem === undefined ? undefined : (github.failingSince ?? at);
    github.limitedUntil = waitMs === undefined ? undefined : at + waitMs;
    endTry(github.sync, problem === undefined ? undefined : { kind: 'gh', reason: problem }, at);
  },

  'comment-settled': ({ github }, { key, at }) => {
    github.settled.set(key, at);
  },

  'comments-taken': ({ github }, { comments }) => {
    for (const id of comments) github.taken.add(id);
  },

  'feedback-taken': ({ github }, { feedback }) => {
    for (const entry of feedback) github.feedback.set(entry.item, entry);
  },

  'review-seen': ({ github }, { review }) => {
    github.review = review;
  },
} satisfies Partial<Reducers>;

/** A new supervisor reads everything again, and starts with no back-off. */
export function reopenGitHub({ github }: MutableState): void {
  Object.assign(github, { sync: {}, synced: undefined, failingSince: undefined, limitedUntil: undefined });
}
