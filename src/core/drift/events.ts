import { z } from 'zod';
import { failureSchema } from '../attempts/outcome.js';
import { event, type Stored } from '../define-event.js';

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
  items: z.array(z.string()),
  response: z.enum(['fix', 'regenerate', 'reset']),
  /** `asking` waits for the user's yes. `reported` gets no response: the scheduler is off, or the replans are spent. */
  status: z.enum(['asking', 'pending', 'handled', 'reported', 'dismissed']),
  fingerprint: z.string().optional(),
});
export type Drift = Stored<typeof driftSchema>;

export const driftEvents = [
  event('drift-noticed', { drift: driftSchema }),
  event('drift-settled', { drift: z.number(), status: driftSchema.shape.status, note: z.string() }),
  event('specs-read', { digest: z.string(), changed: z.array(z.string()) }),
  /** These items wait for the one that fixes their common failure, and have their attempts back. */
  event('items-held', { items: z.array(z.string()), fix: z.string(), fingerprint: z.string() }),
] as const;
