import { z } from 'zod';
import { failureSchema } from '../attempts/outcome.js';
import { event, type Stored } from '../define-event.js';
import { selectionSchema } from '../gates/events.js';
import { pointSchema } from '../green-line/events.js';

const conflictSchema = z.object({
  onto: z.string(),
  files: z.array(z.string()),
  evidence: z.string(),
  /** Only lock files conflict, and a command can make those again. */
  isMechanical: z.boolean().optional(),
});
export type Conflict = Stored<typeof conflictSchema>;

const builtSchema = z.union([
  z.object({ entry: z.string(), candidate: pointSchema }),
  z.object({ entry: z.string(), conflict: conflictSchema }),
]);
export type Built = Stored<typeof builtSchema>;

export const queueEvents = [
  event('build-started', { onto: z.string(), entries: z.array(z.string()) }),
  event('candidates-built', { onto: z.string(), built: z.array(builtSchema) }),
  event('entry-refused', {
    entry: z.string(),
    item: z.string().optional(),
    setback: failureSchema,
    /** Absent when a gate refused it. */
    conflicts: z.array(z.string()).optional(),
    /** The work goes to the resolver, and costs the item no attempt yet. */
    toResolver: z.boolean().optional(),
    /** The tests that it fails, where the gate named them. */
    tests: z.array(z.string()).optional(),
    /** The same, where they can be run by themselves. */
    only: selectionSchema.optional(),
    /** It passes on its own base and fails this test or gate only once merged, which costs the item no attempt. */
    clash: z.string().optional(),
  }),
] as const;
