import { z } from 'zod';
import { reopenedComment } from '../../core/github/comments.js';
import { openQuestions, reopeningKey, unaskedQuestions } from '../../core/github/queries.js';
import type { CallOptions } from '../../git/network.js';
import type { Recorder } from '../journal/recorder.js';
import { type GitHubApi, GitHubError } from './api.js';
import { ask, conversationUnder, settleComment, takeAnswer } from './conversation.js';
import type { IssueSource } from './issue-source.js';
import { isCompleted } from './issues.js';
import type { SyncSteps } from './sync-steps.js';

/** Asks the open questions on their issues, then fetches the issues with their answers. */
export async function syncIssues(
  recorder: Recorder,
  source: IssueSource,
  call: CallOptions,
  steps: SyncSteps,
): Promise<void> {
  const { state } = recorder;
  const api = await source.connect(call);
  for (const question of unaskedQuestions(state)) {
    const { place } = question;
    if ('issue' in place)
      await steps.run(() =>
        ask(recorder, conversationUnder(api, source.trust, 'issue', place.issue), question),
      );
  }
  const refresh = (): Promise<void> => source.refresh(api, state.target.commit ?? undefined, call);
  await steps.run(refresh);
  await steps.run(() => reopenReverted(recorder, source, api, refresh));
  for (const question of openQuestions(state))
    if ('issue' in question.place)
      takeAnswer(recorder, question, source.commentsOn(question.place.issue) ?? []);
}

/** A reverted commit still says `Closes`, so its issue closes though the work is gone. */
async function reopenReverted(
  recorder: Recorder,
  source: IssueSource,
  api: GitHubApi,
  refresh: () => Promise<void>,
): Promise<void> {
  const { state } = recorder;
  for (const itemState of [...state.plan.backlog]) {
    const key = reopeningKey(state, itemState);
    const { id: item, issue } = itemState.item;
    if (key === undefined || issue === undefined || source.commentsOn(issue)) continue;
    const isClosedAsDone = await isCompleted(api, issue).catch((error: unknown) => {
      if (error instanceof GitHubError && error.isGone) return false;
      throw error;
    });
    if (!isClosedAsDone) {
      recorder.record({ type: 'comment-settled', key, item });
      continue;
    }
    const conversation = conversationUnder(api, source.trust, 'issue', issue);
    await settleComment(recorder, conversation, { key, item, body: reopenedComment(itemState) }, async () => {
      await api.write(z.unknown(), 'PATCH', `issues/${issue}`, { state: 'open' });
      // Once the comment is settled, only the list keeps the item in the plan.
      await refresh();
    });
  }
}
