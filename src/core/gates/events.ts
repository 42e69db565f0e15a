import { z } from 'zod';
import { failureSchema } from '../attempts/outcome.js';
import { event, type Stored } from '../define-event.js';
import { pointSchema } from '../green-line/events.js';

/** `bisect` narrows down a red batch in the queue, and `search` the commit that made the green line red. */
const purposeSchema = z.enum(['line', 'batch', 'bisect', 'retest', 'goal', 'regression', 'fresh', 'search']);
export type GatePurpose = Stored<typeof purposeSchema>;

const gateFailureSchema = failureSchema.extend({ name: z.string(), inSetup: z.boolean() });
export type GateFailure = Stored<typeof gateFailureSchema>;

export const gateResultSchema = z.discriminatedUnion('verdict', [
  z.object({
    verdict: z.literal('green'),
    /** Gates that failed, and that a goal has yet to make pass. */
    excused: z.array(z.string()).optional(),
    /** What its checkout had kept from earlier trees: paths under `keep`, and REUSED_SETUP. */
    reused: z.array(z.string()).optional(),
  }),
  z.object({ verdict: z.literal('red'), failure: gateFailureSchema }),
  z.object({ verdict: z.literal('cancelled') }),
]);
export type GateResult = Stored<typeof gateResultSchema>;

const gate = z.number();

export const gateEvents = [
  event('gate-started', {
    gate,
    purpose: purposeSchema,
    point: pointSchema,
    items: z.array(z.string()),
    host: z.string().optional(),
  }),
  event('gate-cancelled', { gate }),
  event('gate-ended', { gate, result: gateResultSchema }),
  event('gate-flaky', { name: z.string(), commit: z.string() }),
] as const;
