import { z } from 'zod';
import { event, type Stored } from '../define-event.js';
import { freeText, identifier } from '../strings.js';

const culpritSchema = z.object({ commit: identifier, subject: freeText, item: identifier.optional() });
export type Culprit = Stored<typeof culpritSchema>;

/** The landings that a reset takes back, newest first. */
export const revertsSchema = z.array(z.object({ item: identifier, commit: identifier }));
export type Reverts = Stored<typeof revertsSchema>;

/** `key` is a tree's id, for its verdict. */
const suspectSchema = culpritSchema.extend({ key: identifier, parents: z.array(identifier) });
export type Suspect = Stored<typeof suspectSchema>;

export const repairEvents = [
  event('search-started', { good: identifier, bad: identifier, isRegression: z.boolean() }),
  /** The commits from `good` to `bad`, parents first. None, if there are too many to search. */
  event('suspects-listed', { bad: identifier, suspects: z.array(suspectSchema) }),
  event('search-ended', { bad: identifier, culprit: culpritSchema.optional(), isCancelled: z.boolean() }),
  event('reset-requested', { item: identifier, reason: freeText, reverts: revertsSchema }),
] as const;
