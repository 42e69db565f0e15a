import { z } from 'zod';
import { outcomeSchema } from '../attempts/outcome.js';
import { event, type Stored } from '../define-event.js';
import { itemSchema } from '../plan/item.js';
import { freeText, identifier } from '../strings.js';

const consultSchema = z.object({
  id: z.number(),
  reason: z.enum(['order', 'split', 'drift', 'review', 'goal', 'judge']),
  /** Those to order, the one to split, or the landings to review. */
  items: z.array(identifier),
  drift: z.number().optional(),
});

/** One question to the scheduler, or to the reviewer about the run's course. */
export type Consult = Stored<typeof consultSchema>;

const nameSchema = z.object({ id: identifier, title: freeText });
export type ItemName = Stored<typeof nameSchema>;

const revisionSchema = z.object({
  add: z.array(itemSchema),
  replace: z.array(z.object({ was: nameSchema, item: itemSchema })),
  remove: z.array(nameSchema),
});
export type Revision = Stored<typeof revisionSchema>;

const orderingSchema = z.object({ id: identifier, after: z.array(identifier), touches: z.array(identifier) });
export type Ordering = Stored<typeof orderingSchema>;

export const schedulerEvents = [
  event('consult-started', { consult: consultSchema }),
  event('consult-cancelled', {}),
  /** With an outcome, no answer came of it. */
  event('consult-ended', { outcome: outcomeSchema.optional() }),
  /** With `isFallback`, the scheduler gave no usable order, and the plan's own stands. */
  event('items-ordered', { order: z.array(orderingSchema), isFallback: z.boolean() }),
  event('split-wanted', { item: identifier, reason: freeText }),
  /** `split` is the item that the additions replace. */
  event('plan-revised', { subject: freeText, revision: revisionSchema, split: identifier.optional() }),
] as const;
