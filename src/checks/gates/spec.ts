import { z } from 'zod';
import type { Stored } from '../../core/define-event.js';
import { toleranceSchema } from '../../core/gates/tolerance.js';

export const gateSpecSchema = toleranceSchema.extend({
  name: z.string(),
  title: z.string(),
  run: z.string(),
  slot: z.string(),
  timeoutMs: z.number(),
  /** As in a job's limits. */
  hang: z.object({ afterMs: z.number(), stalledMs: z.number() }).optional(),
  /** These four are as in the settings. */
  paths: z.array(z.string()).optional(),
  results: z.string().optional(),
  only: z.string().optional(),
  needs: z.array(z.string()).optional(),
  /** The last commit that it passed on. Absent where everything must run. */
  base: z.string().optional(),
});

/** One gate, as one gate run is to run it. */
export type GateSpec = Stored<typeof gateSpecSchema>;

/** The gates that must have run before this one, in order. By default those are all that come before it. */
export function prerequisitesOf<Gate extends Pick<GateSpec, 'name' | 'needs'>>(
  gates: readonly Gate[],
  gate: Gate,
): Gate[] {
  const earlier = gates.slice(0, gates.indexOf(gate));
  if (!gate.needs) return earlier;
  const names = new Set(gate.needs);
  for (const { name, needs = [] } of earlier.toReversed())
    if (names.has(name)) for (const need of needs) names.add(need);
  return earlier.filter(({ name }) => names.has(name));
}
