import { z } from 'zod';
import { findingSchema } from '../attempts/findings.js';
import type { Stored } from '../define-event.js';
import { event } from '../define-event.js';
import { freeText, identifier } from '../strings.js';

const heldSuspectSchema = z.object({
  entry: identifier,
  item: identifier.optional(),
  /** The tests that point to it. Absent where the failure names none. */
  tests: z.array(freeText).optional(),
  /** Its own files, a search of the batch, or a red gate run with nothing else on top of the green line. */
  foundBy: z.enum(['files', 'search', 'gate']),
});
export type HeldSuspect = Stored<typeof heldSuspectSchema>;

export const blameEvents = [
  /** These leave the chain until each is cleared or refused. `key` is the red tree that they are suspected of. */
  event('suspects-held', { key: identifier, suspects: z.array(heldSuspectSchema) }),
  event('suspect-cleared', { entry: identifier, item: identifier.optional() }),
  /** Tests that passed on the green line before this item landed, and that no longer run. */
  event('tests-vanished', { item: identifier, findings: z.array(findingSchema) }),
] as const;
