import { z } from 'zod';
import { event, type Stored } from '../define-event.js';
import { freeText, identifier } from '../strings.js';
import { itemSchema } from './item.js';

const signSchema = z.object({ text: freeText, reason: freeText });
export type Sign = Stored<typeof signSchema>;

/** The first four are in the plan file. The others belong to the run alone. */
const originSchema = z.enum([
  'plan',
  'follow-up',
  'scheduler',
  'user',
  'fix',
  'shared-fix',
  'reset',
  'step',
  'gauntlet',
  'feedback',
]);
export type Origin = Stored<typeof originSchema>;

const parkKindSchema = z.enum(['attempts', 'question', 'blocked', 'signals', 'conflict', 'held', 'taken']);
export type ParkKind = Stored<typeof parkKindSchema>;

const item = identifier;

export const planEvents = [
  /** `ids` is the whole plan in file order; `changed` holds only the items that are new or differ. */
  event('plan-read', {
    ids: z.array(identifier),
    changed: z.array(itemSchema),
    declaresOrder: z.boolean().optional(),
  }),
  event('items-added', { items: z.array(itemSchema), origin: originSchema }),
  event('sign-added', { sign: signSchema }),
  /** These changes have reached the user's own plan and signs files, so the run no longer tracks them. */
  event('records-written', { changes: z.array(identifier) }),
  event('item-parked', { item, kind: parkKindSchema, reason: freeText }),
  event('item-retried', { item, allow: z.array(identifier) }),
  event('item-answered', { item, answer: freeText }),
  event('item-skipped', { item }),
  event('item-withdrawn', { item, reason: freeText }),
] as const;
