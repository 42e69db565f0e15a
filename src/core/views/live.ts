import { z } from 'zod';

const claimSchema = z.object({ label: z.string(), command: z.string() });

const setupRowSchema = z.object({ label: z.string(), text: z.string() });

/** One fact about how a run is set up, such as its agent or its limits. */
export type SetupRow = z.infer<typeof setupRowSchema>;

export const liveSchema = z.object({
  /** The last thing that each running attempt did, by its id. */
  activity: z.record(z.string(), z.string()),
  slots: z.array(
    z.object({
      name: z.string(),
      size: z.number(),
      holders: z.array(claimSchema),
      waiters: z.array(claimSchema),
    }),
  ),
  /** The banner as it was printed: a headline, then a line for each of `setup`. Older viewers require it. */
  facts: z.array(z.string()),
  /** An older supervisor does not send it. */
  setup: z.array(setupRowSchema).optional(),
});

/** What a viewer cannot learn from the journal. */
export type Live = z.infer<typeof liveSchema>;

export const NOTHING_LIVE: Live = { activity: {}, slots: [], facts: [] };
