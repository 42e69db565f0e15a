import { z } from 'zod';
import { agentFaultSchema } from '../agents/fault.js';
import type { Stored } from '../define-event.js';
import { freeText, identifier } from '../strings.js';

/** Why something was turned down, and the output that shows it. */
export const failureSchema = z.object({
  reason: freeText,
  evidence: freeText.optional(),
  /** What the user can do about it, where the cause is known. */
  remedy: freeText.optional(),
});
export type Failure = Stored<typeof failureSchema>;

/** One of the worktree's services did not start, or died. */
const isServiceDown = z.boolean().optional();

export const outcomeSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('done') }),
  z.object({ kind: z.literal('no-change') }),
  z.object({ kind: z.literal('blocked'), reason: freeText, after: z.array(identifier) }),
  z.object({ kind: z.literal('question'), reason: freeText }),
  /** `isTooBig`: the item overflowed the agent's context. `inCheck`: its `verify` or the precheck failed. */
  failureSchema.extend({
    kind: z.literal('failed'),
    isTooBig: z.boolean().optional(),
    inCheck: z.boolean().optional(),
    isServiceDown,
    fault: agentFaultSchema.optional(),
  }),
  /** A reset got as far as `ours`, where reverting the next commit conflicts. */
  z.object({
    kind: z.literal('conflicted'),
    reason: freeText,
    ours: identifier,
    theirs: identifier,
    files: z.array(identifier),
    remaining: z.array(identifier),
  }),
  /** Killed by a signal that we did not send. */
  failureSchema.extend({ kind: z.literal('signalled') }),
  z.object({ kind: z.literal('interrupted'), reason: freeText, isServiceDown }),
  failureSchema.extend({ kind: z.literal('setup-failed'), isServiceDown }),
  /** The agent's service is busy or down, which holds off the fleet, or this one agent is down or at its usage limit. */
  z.object({
    kind: z.literal('unavailable'),
    reason: freeText,
    until: z.number().optional(),
    isUsageLimit: z.boolean().optional(),
    isAgentDown: z.boolean().optional(),
    /** From 0 to 1, drawn by the engine. It lengthens the back-off by up to a half. */
    jitter: z.number().optional(),
  }),
  /** The agent cannot work until the user acts: a bad key, no credit, no CLI. */
  z.object({ kind: z.literal('unusable'), reason: freeText, fault: agentFaultSchema.optional() }),
]);

/** How an attempt ended, after our own checks. */
export type Outcome = Stored<typeof outcomeSchema>;

/** Whether the attempt failed for a cause outside its item, and so counts against no limit. */
export function isRefunded(outcome: Outcome): boolean {
  return ['interrupted', 'setup-failed', 'unavailable', 'unusable'].includes(outcome.kind);
}

export function isServiceBusy(
  outcome: Outcome,
): outcome is Extract<Outcome, { kind: 'unavailable' }> & { isAgentDown?: false } {
  return outcome.kind === 'unavailable' && !outcome.isUsageLimit && !outcome.isAgentDown;
}

export const MAX_LISTED_FILES = 100;

export const workSchema = z.object({
  /** One commit on top of the attempt's base. */
  commit: identifier,
  ref: identifier,
  /** Up to `MAX_LISTED_FILES` of the files that it changes, by which a failing test may point to it. */
  files: z.array(identifier).optional(),
  /** Digests of the change and of its exact reverse. */
  shape: z.object({ forward: identifier, backward: identifier }).optional(),
});

/** What an attempt changed, safe on a ref. */
export type SavedWork = Stored<typeof workSchema>;

/** Undefined for an attempt that succeeded, or has not ended. */
export function failureIn(outcome: Outcome | undefined): Failure | undefined {
  return outcome?.kind === 'done' || outcome?.kind === 'no-change' ? undefined : outcome;
}

/** An outcome other than success. */
export type Unsuccessful = Exclude<Outcome, { kind: 'done' | 'no-change' }>;
