import { z } from 'zod';
import { questionComment } from '../../core/github/comments.js';
import { openQuestions, type Question } from '../../core/github/queries.js';
import { withMarker } from '../../core/github/text.js';
import type { Recorder } from '../journal/recorder.js';
import { type GitHubApi, GitHubError } from './api.js';
import { type Comment, readComments, vetComments } from './comments.js';
import type { Trust } from './trust.js';

const MAX_ANSWER_CHARACTERS = 20_000;

/** The comments under an issue, under a pull request, or in a review thread. */
export interface Conversation {
  /** As they are in this sync. */
  read(): Promise<Comment[]>;
  /** Returns the new comment's URL. */
  write(body: string): Promise<string | undefined>;
}

export function conversationUnder(
  api: GitHubApi,
  trust: Trust,
  kind: 'issue' | 'pullRequest',
  number: number,
): Conversation {
  const created = z.object({ html_url: z.string().optional() });
  return {
    read: async () => vetComments(api, trust, await readComments(api, kind, number)),
    write: async (body) => (await api.write(created, 'POST', `issues/${number}/comments`, { body })).html_url,
  };
}

/**
 * Makes sure that GitHub holds the comment with this key, and then records that. GitHub is asked first, so a write that
 * a crash or a lost answer left unrecorded is not made again. `then` is a further write that is safe to repeat.
 */
export async function settleComment(
  recorder: Recorder,
  conversation: Conversation | undefined,
  { key, item, body }: { key: string; item: string; body: string },
  then?: () => Promise<unknown>,
): Promise<void> {
  const settle = (how: { url?: string; problem?: string }): void =>
    recorder.record({ type: 'comment-settled', key, item, ...how });
  if (!conversation) return settle({ problem: 'its thread was deleted' });
  // The key comes from the journal, and must still be there after a power cut.
  await recorder.synced();
  try {
    const found = (await conversation.read()).find((comment) => comment.key === key);
    const url = found ? found.url : await conversation.write(withMarker(body, key));
    await then?.();
    settle({ url });
  } catch (error) {
    if (!(error instanceof GitHubError) || !error.isGone) throw error;
    settle({ problem: error.message });
  }
}

export function ask(
  recorder: Recorder,
  conversation: Conversation | undefined,
  { key, itemState }: Question,
): Promise<void> {
  return settleComment(recorder, conversation, {
    key,
    item: itemState.item.id,
    body: questionComment(itemState),
  });
}

/** Answers a question with the trusted comments that follow it, unless the user has seen to the item meanwhile. */
export function takeAnswer(recorder: Recorder, { key, itemState }: Question, comments: Comment[]): void {
  const { state } = recorder;
  const askedAt = state.github.settled.get(key);
  if (askedAt === undefined || !openQuestions(state).some((open) => open.key === key)) return;
  const asked = comments.findIndex((comment) => comment.key === key);
  // Someone may have deleted the question.
  const later = asked === -1 ? comments.filter(({ at }) => at > askedAt) : comments.slice(asked + 1);
  const replies = later.filter((comment) => comment.key === undefined);
  if (replies.length === 0) return;
  recorder.record(
    { type: 'comments-taken', comments: replies.map(({ id }) => id) },
    { type: 'item-answered', item: itemState.item.id, answer: textOf(replies) },
  );
}

export function textOf(comments: Comment[]): string {
  return comments
    .map(({ text }) => text)
    .join('\n\n')
    .slice(0, MAX_ANSWER_CHARACTERS);
}
