import { z } from 'zod';
import { AGENT_NAMES } from '../agents/agent-spec.js';
import { agentFaultSchema } from '../agents/fault.js';
import { event, type Stored } from '../define-event.js';
import { usageSchema } from '../run/usage.js';
import { freeText, identifier } from '../strings.js';
import { findingSchema } from './findings.js';
import { outcomeSchema, workSchema } from './outcome.js';
import { stopSchema } from './stop-reason.js';
import { wordingSchema } from './wording.js';
import { workerAnswerSchema } from './worker-answer.js';

const phaseSchema = z.enum(['setup', 'agent', 'checks']);
export type Phase = Stored<typeof phaseSchema>;

/**
 * `work` is a worker's attempt at an item, and `resolve` the resolver's at its conflict. `check` tries the user's
 * resolution, `submit` their own work, and `revert` makes a reset's commit.
 */
const kindSchema = z.enum(['work', 'resolve', 'check', 'submit', 'revert']);
export type AttemptKind = Stored<typeof kindSchema>;

export const claimSchema = z.object({
  answer: workerAnswerSchema,
  message: freeText,
  /** The permission that the CLI refused the agent, which explains an attempt that changed nothing. */
  denied: freeText.optional(),
  /** In a loop: the agent said the words that end the loop. */
  isComplete: z.boolean().optional(),
  /** It printed something, but no answer. That is how some commands fail, if the attempt also changed nothing. */
  fault: agentFaultSchema.optional(),
});

/** What an agent said when it finished of its own accord. */
export type Claim = Stored<typeof claimSchema>;

const agentIdentitySchema = z.object({
  cli: z.enum([...AGENT_NAMES, 'acp']),
  /** What an ACP agent calls itself. */
  program: freeText.optional(),
  model: freeText.optional(),
  /** The CLI's own id for the conversation, by which the user can reopen it. */
  session: identifier.optional(),
  /** It can be sent a message while it works. */
  takesNotes: z.boolean(),
});
export type AgentIdentity = Stored<typeof agentIdentitySchema>;

/** Attempts are numbered across the whole run. */
const attempt = z.number();

export const attemptEvents = [
  event('attempt-started', {
    attempt,
    item: identifier,
    kind: kindSchema.default('work'),
    host: identifier.optional(),
    worker: z.number(),
    base: identifier,
  }),
  /** A worktree on another machine is not named. */
  event('agent-started', { attempt, worktree: identifier.optional() }),
  event('usage-reported', { attempt: attempt.optional(), role: identifier, usage: usageSchema }),
  /** At a worker's launch, and again once its CLI has named the model or the conversation. */
  event('agent-identified', { attempt, agent: agentIdentitySchema }),
  /** An agent that was taken for a subscription turns out to be billed by the token. */
  event('agent-metered', { agent: identifier, payer: freeText }),
  /** In any role. `resetsAt` is absent where its CLI did not say. */
  event('agent-limited', { agent: identifier, resetsAt: z.number().optional() }),
  event('watchdog-fired', { attempt, stop: stopSchema }),
  /** `charged`: the attempt counts as failed, rather than as interrupted. */
  event('attempt-cancelled', { attempt, reason: freeText, charged: z.boolean() }),
  event('agent-finished', { attempt, claim: claimSchema }),
  /** No `work` means that nothing which may land had changed. */
  event('work-saved', {
    attempt,
    work: workSchema.optional(),
    summary: freeText,
    wording: wordingSchema.optional(),
    /** How the commit may differ from what the agent meant it to hold. */
    findings: z.array(findingSchema).optional(),
    /** A power cut may have taken some of it, so the agent's claim no longer holds. */
    isPartial: z.boolean().optional(),
  }),
  /** Git no longer has all of the work that was saved. */
  event('work-lost', { attempt }),
  event('audit-doubted', { attempt, findings: z.array(findingSchema) }),
  event('attempt-ended', { attempt, item: identifier, outcome: outcomeSchema, slotWaitMs: z.number() }),
] as const;
