import { z } from 'zod';
import type { Stored } from '../define-event.js';
import { freeText } from '../strings.js';

export const wordingSchema = z.object({
  subject: freeText.optional(),
  /** Each as its author wrote it, such as `Signed-off-by: …` or `BREAKING CHANGE: …`. */
  footers: z.array(freeText),
});

/** The parts of a commit message, beside its body, that the work's author chose. */
export type Wording = Stored<typeof wordingSchema>;
