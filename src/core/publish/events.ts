import { z } from 'zod';
import { manualResolutionSchema } from '../conflicts/events.js';
import { event, type Stored } from '../define-event.js';
import { pointSchema } from '../green-line/events.js';
import { endSchema } from '../run/events.js';
import { freeText, identifier } from '../strings.js';

/**
 * `rewritten`: the remote has dropped commits that the green line holds. `dropped-here`: it holds some that the
 * target dropped.
 */
const relationSchema = z.enum(['on-line', 'ahead', 'rewritten', 'dropped-here', 'unrelated']);
export type RemoteRelation = Stored<typeof relationSchema>;

const publishErrorSchema = z.object({ kind: z.enum(['unreachable', 'refused', 'gh']), reason: freeText });
export type PublishError = Stored<typeof publishErrorSchema>;

const pullRequestSchema = z.object({
  url: identifier,
  status: z.enum(['open', 'closed', 'merged']),
  /** The pull request's head commit. */
  head: identifier.optional(),
});
export type PullRequest = Stored<typeof pullRequestSchema>;

/** Set when this try is all that keeps the run from ending. */
const isLast = z.boolean().optional();
/** Why the try failed, if it did. Journals store it under this name. */
const trouble = publishErrorSchema.optional();

export const publishEvents = [
  /** A fetch of the remote's branch, and then a push if that would be a fast-forward. */
  event('sync-started', { push: identifier.optional(), isLast }),
  /** A null commit means that the remote has no such branch. */
  event('remote-seen', { commit: identifier.nullable(), relation: relationSchema }),
  event('pushed', { commit: identifier }),
  event('sync-ended', { trouble }),
  event('remote-join-started', { commit: identifier }),
  /** Without `point`, the green line already contained the commit. */
  event('remote-joined', {
    commit: identifier,
    point: pointSchema.optional(),
    reverted: z.array(identifier).optional(),
  }),
  event('remote-conflicted', { commit: identifier, files: z.array(identifier) }),
  event('remote-resolved', { offer: manualResolutionSchema }),
  /** With `end`, the report is written as if the run had ended so. */
  event('pr-update-started', { end: endSchema.optional(), isLast }),
  event('pr-seen', { pullRequest: pullRequestSchema }),
  event('pr-update-ended', { trouble }),
] as const;
