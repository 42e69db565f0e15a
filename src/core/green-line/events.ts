import { z } from 'zod';
import { event, type Stored } from '../define-event.js';
import { freeText, identifier } from '../strings.js';

/** A commit, and the id of its tree without the plan file. Verdicts are kept by that key. */
export const pointSchema = z.object({ commit: identifier, key: identifier });
export type Point = Stored<typeof pointSchema>;

const landingSchema = z.object({
  point: pointSchema,
  entries: z.array(identifier),
  items: z.array(z.object({ item: identifier, commit: identifier })),
});
export type Landing = Stored<typeof landingSchema>;

const relationSchema = z.enum(['on-line', 'ahead', 'rewritten']);
export type Relation = Stored<typeof relationSchema>;

export const lineEvents = [
  event('landing-started', { landing: landingSchema }),
  event('landed', { landing: landingSchema, tag: identifier.optional() }),
  /** The landing did not happen, so the candidates stay in the queue. */
  event('line-unmoved', {}),
  event('target-moved', { commit: identifier.nullable(), relation: relationSchema }),
  event('join-started', { commit: identifier }),
  /** `reverted`: the landed items whose commits the user has reverted. */
  event('target-joined', {
    commit: identifier,
    point: pointSchema,
    reverted: z.array(identifier).optional(),
  }),
  event('join-conflicted', { commit: identifier, files: z.array(identifier) }),
  event('target-followed', { commit: identifier }),
  event('target-held', { commit: identifier, reason: freeText }),
] as const;
