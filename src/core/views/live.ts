import { z } from 'zod';

const claimSchema = z.object({ label: z.string(), command: z.string() });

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
  /** What the supervisor said at its start: agent, billing, gates, isolation and limits. */
  facts: z.array(z.string()),
});

/** What a viewer cannot learn from the journal. */
export type Live = z.infer<typeof liveSchema>;

export const NOTHING_LIVE: Live = { activity: {}, slots: [], facts: [] };
