import { z } from 'zod';
import type { Stored } from '../define-event.js';
import { event } from '../define-event.js';
import { freeText, identifier } from '../strings.js';

const flakeSchema = z.object({
  gate: identifier,
  /** Absent for a gate that did not say which test failed. */
  test: freeText.optional(),
  /** Both count only runs on trees that were seen to pass. */
  failures: z.number(),
  runs: z.number(),
});

/** A test or gate that has both passed and failed on one tree. */
export type Flake = Stored<typeof flakeSchema>;

export const flakyEvents = [
  /** The gate `name`, or these tests of it, failed `failures` times on a tree where it also passed. */
  event('gate-flaky', {
    name: identifier,
    commit: identifier,
    tests: z.array(freeText).optional(),
    failures: z.number().optional(),
  }),
  /** What earlier runs in this repository learned. */
  event('flakiness-recalled', { flakes: z.array(flakeSchema), greenRuns: z.number() }),
] as const;
