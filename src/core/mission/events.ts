import { z } from 'zod';
import { failureSchema } from '../attempts/outcome.js';
import { event, type Stored } from '../define-event.js';
import { gauntletSchema } from '../gauntlet/spec.js';
import { freeText, identifier } from '../strings.js';

export const missionSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('goal'),
    text: freeText,
    until: freeText.optional(),
    protect: z.array(identifier),
  }),
  z.object({
    kind: z.literal('loop'),
    /** The prompt's file, absolute. */
    prompt: identifier,
    promise: freeText,
    /** How many iterations in a row may land nothing. */
    patience: z.number(),
    everyMs: z.number().optional(),
  }),
  z.object({ kind: z.literal('task'), text: freeText }),
  gauntletSchema,
]);

/** What a run pursues when it has no plan file. Its items are created as the run goes, and exist only in the journal. */
export type Mission = Stored<typeof missionSchema>;

export const missionEvents = [
  /** The same mission, asked for again with other options. */
  event('mission-changed', { mission: missionSchema }),
  event('round-started', { round: z.number() }),
  /** The reviewer's verdict on a goal that has no `until` command. With no `failure`, the goal is met. */
  event('goal-judged', { key: identifier, failure: failureSchema.optional() }),
  /** The user dropped the run, so the next `supervise` starts a new one. */
  event('run-abandoned', {}),
] as const;
