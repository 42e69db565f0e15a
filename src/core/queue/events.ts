import { z } from 'zod';
import { failureSchema } from '../attempts/outcome.js';
import { event, type Stored } from '../define-event.js';
import { selectionSchema } from '../gates/events.js';
import { pointSchema } from '../green-line/events.js';
import { freeText, identifier } from '../strings.js';

const conflictSchema = z.object({
  onto: identifier,
  files: z.array(identifier),
  evidence: freeText,
  /** Only lock files conflict, and a command can make those again. */
  isMechanical: z.boolean().optional(),
});
export type Conflict = Stored<typeof conflictSchema>;

const builtSchema = z.union([
  z.object({ entry: identifier, candidate: pointSchema }),
  z.object({ entry: identifier, conflict: conflictSchema }),
]);
export type Built = Stored<typeof builtSchema>;

export const queueEvents = [
  event('build-started', { onto: identifier, entries: z.array(identifier) }),
  event('candidates-built', { onto: identifier, built: z.array(builtSchema) }),
  event('entry-refused', {
    entry: identifier,
    item: identifier.optional(),
    setback: failureSchema,
    /** Absent when a gate refused it. */
    conflicts: z.array(identifier).optional(),
    /** The work goes to the resolver, and costs the item no attempt yet. */
    toResolver: z.boolean().optional(),
    /** The tests that it fails, where the gate named them. */
    tests: z.array(freeText).optional(),
    /** The same, where they can be run by themselves. */
    only: selectionSchema.optional(),
    /** It passes on its own base and fails this test or gate only once merged, which costs the item no attempt. */
    clash: identifier.optional(),
  }),
] as const;
