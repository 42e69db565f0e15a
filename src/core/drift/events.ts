import { z } from 'zod';
import { failureSchema } from '../attempts/outcome.js';
import { event, type Stored } from '../define-event.js';
import { freeText, identifier } from '../strings.js';

export const SIGNALS = [
  'sameFailure',
  'stalled',
  'parked',
  'goal',
  'specs',
  'undo',
  'followUps',
  'redLine',
  'review',
] as const;
export type Signal = (typeof SIGNALS)[number];

const driftSchema = failureSchema.extend({
  id: z.number(),
  signal: z.enum(SIGNALS),
  /** The items that show the drift, or that a reset would revert. */
  items: z.array(identifier),
  response: z.enum(['fix', 'regenerate', 'reset']),
  /** `asking` waits for the user's yes. `reported` gets no response: the scheduler is off, or the replans are spent. */
  status: z.enum(['asking', 'pending', 'handled', 'reported', 'dismissed']),
  fingerprint: identifier.optional(),
});
export type Drift = Stored<typeof driftSchema>;

export const driftEvents = [
  event('drift-noticed', { drift: driftSchema }),
  event('drift-settled', { drift: z.number(), status: driftSchema.shape.status, note: freeText }),
  event('specs-read', { digest: identifier, changed: z.array(identifier) }),
  /** These items wait for the one that fixes their common failure, and have their attempts back. */
  event('items-held', { items: z.array(identifier), fix: identifier, fingerprint: identifier }),
] as const;
