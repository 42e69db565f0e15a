import { z } from 'zod';
import { event, type Stored } from '../define-event.js';

const culpritSchema = z.object({ commit: z.string(), subject: z.string(), item: z.string().optional() });
export type Culprit = Stored<typeof culpritSchema>;

/** The landings that a reset takes back, newest first. */
export const revertsSchema = z.array(z.object({ item: z.string(), commit: z.string() }));
export type Reverts = Stored<typeof revertsSchema>;

/** `key` is a tree's id, for its verdict. */
const suspectSchema = culpritSchema.extend({ key: z.string(), parents: z.array(z.string()) });
export type Suspect = Stored<typeof suspectSchema>;

export const repairEvents = [
  event('search-started', { good: z.string(), bad: z.string(), isRegression: z.boolean() }),
  /** The commits from `good` to `bad`, parents first. None, if there are too many to search. */
  event('suspects-listed', { bad: z.string(), suspects: z.array(suspectSchema) }),
  event('search-ended', { bad: z.string(), culprit: culpritSchema.optional(), isCancelled: z.boolean() }),
  event('reset-requested', { item: z.string(), reason: z.string(), reverts: revertsSchema }),
] as const;
