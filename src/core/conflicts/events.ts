import { z } from 'zod';
import { workSchema } from '../attempts/outcome.js';
import { event, type Stored } from '../define-event.js';
import { freeText, identifier } from '../strings.js';

/** The user's resolution: `work` is the merge of `theirs`, as one commit on `base`. With none, `base` stands. */
export const manualResolutionSchema = z.object({
  theirs: identifier,
  base: identifier,
  work: workSchema.optional(),
});
export type ManualResolution = Stored<typeof manualResolutionSchema>;

export const conflictEvents = [
  event('resolver-asked', { item: identifier, hint: freeText }),
  /** With no item, the resolution is of the conflict between the target and the green line. */
  event('resolution-offered', { item: identifier.optional(), offer: manualResolutionSchema }),
] as const;
