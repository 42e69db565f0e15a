import { z } from 'zod';
import { event, type Stored } from '../define-event.js';

/** A commit, and the id of its tree without the plan file. Verdicts are kept by that key. */
export const pointSchema = z.object({ commit: z.string(), key: z.string() });
export type Point = Stored<typeof pointSchema>;

const landingSchema = z.object({
  point: pointSchema,
  entries: z.array(z.string()),
  items: z.array(z.object({ item: z.string(), commit: z.string() })),
});
export type Landing = Stored<typeof landingSchema>;

const relationSchema = z.enum(['on-line', 'ahead', 'rewritten']);
export type Relation = Stored<typeof relationSchema>;

export const lineEvents = [
  event('landing-started', { landing: landingSchema }),
  event('landed', { landing: landingSchema, tag: z.string().optional() }),
  /** The landing did not happen, so the candidates stay in the queue. */
  event('line-unmoved', {}),
  event('target-moved', { commit: z.string().nullable(), relation: relationSchema }),
  event('join-started', { commit: z.string() }),
  event('target-joined', { commit: z.string(), point: pointSchema }),
  event('join-conflicted', { commit: z.string(), files: z.array(z.string()) }),
  event('target-followed', { commit: z.string() }),
  event('target-held', { commit: z.string(), reason: z.string() }),
] as const;
