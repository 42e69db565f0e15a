import { z } from 'zod';
import { workSchema } from '../attempts/outcome.js';
import { wordingSchema } from '../attempts/wording.js';
import { event, type Stored } from '../define-event.js';
import { freeText, identifier } from '../strings.js';

/** The user's own work on an item, as one commit on `base`. With no `work`, they say that nothing needs changing. */
export const submissionSchema = z.object({
  base: identifier,
  work: workSchema.optional(),
  summary: freeText,
  wording: wordingSchema.optional(),
});
export type Submission = Stored<typeof submissionSchema>;

const item = identifier;

/** What the user does to one item while the fleet works. To take or hold an item is to park it. */
export const ownerEvents = [
  event('item-told', { item, text: freeText }),
  event('work-submitted', { item, submission: submissionSchema }),
  event('work-accepted', { item }),
  event('work-rejected', { item, text: freeText }),
] as const;
