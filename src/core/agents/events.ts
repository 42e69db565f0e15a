import { z } from 'zod';
import { event } from '../define-event.js';
import { freeText, identifier } from '../strings.js';

/** Sent at an agent's first tool call, and with `isFinished` when it ends of its own accord. */
export const agentWorkedEvent = event('agent-worked', {
  agent: identifier,
  role: identifier,
  attempt: z.number().optional(),
  isFinished: z.boolean(),
});

export const agentEvents = [
  agentWorkedEvent,
  /** The agent is at fault, and not the items. `refunds` are the attempts that were charged before that was known. */
  event('agent-down', {
    agent: identifier,
    role: identifier,
    host: identifier.optional(),
    standsInFor: identifier.optional(),
    /** The attempt that found it so. */
    attempt: z.number().optional(),
    reason: freeText,
    evidence: freeText.optional(),
    fingerprint: freeText,
    /** No attempt at another item could show that the agent works. */
    isCertain: z.boolean(),
    refunds: z.array(z.number()),
  }),
] as const;
