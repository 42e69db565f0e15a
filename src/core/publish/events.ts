import { z } from 'zod';
import { manualResolutionSchema } from '../conflicts/events.js';
import { event, type Stored } from '../define-event.js';
import { pointSchema } from '../green-line/events.js';
import { endSchema } from '../run/events.js';

/**
 * `rewritten`: the remote has dropped commits that the green line holds. `dropped-here`: it holds some that the
 * target dropped.
 */
const relationSchema = z.enum(['on-line', 'ahead', 'rewritten', 'dropped-here', 'unrelated']);
export type RemoteRelation = Stored<typeof relationSchema>;

const publishErrorSchema = z.object({ kind: z.enum(['unreachable', 'refused', 'gh']), reason: z.string() });
export type PublishError = Stored<typeof publishErrorSchema>;

const pullRequestSchema = z.object({
  url: z.string(),
  status: z.enum(['open', 'closed', 'merged']),
  /** The pull request's head commit. */
  head: z.string().optional(),
});
export type PullRequest = Stored<typeof pullRequestSchema>;

/** Set when this try is all that keeps the run from ending. */
const isLast = z.boolean().optional();
/** Why the try failed, if it did. Journals store it under this name. */
const trouble = publishErrorSchema.optional();

export const publishEvents = [
  /** A fetch of the remote's branch, and then a push if that would be a fast-forward. */
  event('sync-started', { push: z.string().optional(), isLast }),
  /** A null commit means that the remote has no such branch. */
  event('remote-seen', { commit: z.string().nullable(), relation: relationSchema }),
  event('pushed', { commit: z.string() }),
  event('sync-ended', { trouble }),
  event('remote-join-started', { commit: z.string() }),
  /** Without `point`, the green line already contained the commit. */
  event('remote-joined', { commit: z.string(), point: pointSchema.optional() }),
  event('remote-conflicted', { commit: z.string(), files: z.array(z.string()) }),
  event('remote-resolved', { offer: manualResolutionSchema }),
  /** With `end`, the report is written as if the run had ended so. */
  event('pr-update-started', { end: endSchema.optional(), isLast }),
  event('pr-seen', { pullRequest: pullRequestSchema }),
  event('pr-update-ended', { trouble }),
] as const;
