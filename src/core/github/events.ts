import { z } from 'zod';
import { event, type Stored } from '../define-event.js';
import { freeText, identifier } from '../strings.js';

/** What an item was made from: a review thread, by GitHub's id, or a failed check, by its name. */
const feedbackSchema = z.object({
  item: identifier,
  thread: identifier.optional(),
  check: identifier.optional(),
});
export type Feedback = Stored<typeof feedbackSchema>;

const reviewSchema = z.object({
  /** The pushed commit that the checks ran on. */
  commit: identifier,
  passed: z.number(),
  pending: z.number(),
  /** The checks that need a person, as for an approval. */
  waiting: z.number(),
  failed: z.number(),
  /** The unresolved threads. */
  threads: z.number(),
  /** The failed checks and threads that the limits left no room for. */
  overLimit: z.number(),
});
export type Review = Stored<typeof reviewSchema>;

export const githubEvents = [
  /** Writes the comments that are owed, and reads the issues and the pull request. */
  event('github-sync-started', { isLast: z.boolean().optional() }),
  /** `waitMs` is how long a rate limit asks us to stay away. */
  event('github-sync-ended', { problem: freeText.optional(), waitMs: z.number().optional() }),
  /** GitHub holds the comment with this key. With `problem`, it never can. */
  event('comment-settled', {
    key: identifier,
    item: identifier,
    url: identifier.optional(),
    problem: freeText.optional(),
  }),
  /** These comments have been passed on to an item, and are not passed on again. */
  event('comments-taken', { comments: z.array(identifier) }),
  event('feedback-taken', { feedback: z.array(feedbackSchema) }),
  event('review-seen', { review: reviewSchema }),
] as const;
