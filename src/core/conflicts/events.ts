import { z } from 'zod';
import { workSchema } from '../attempts/outcome.js';
import { event, type Stored } from '../define-event.js';

/** The user's resolution: `work` is the merge of `theirs`, as one commit on `base`. With none, `base` stands. */
export const manualResolutionSchema = z.object({
  theirs: z.string(),
  base: z.string(),
  work: workSchema.optional(),
});
export type ManualResolution = Stored<typeof manualResolutionSchema>;

export const conflictEvents = [
  event('resolver-asked', { item: z.string(), hint: z.string() }),
  /** With no item, the resolution is of the conflict between the target and the green line. */
  event('resolution-offered', { item: z.string().optional(), offer: manualResolutionSchema }),
] as const;
