import { z } from 'zod';
import type { Stored } from '../define-event.js';
import { freeText } from '../strings.js';

export const stopSchema = z.object({
  kind: z.enum([
    'startup',
    'silence',
    'time',
    'after-result',
    'loop',
    'tokens',
    'cost',
    'output',
    'memory',
    'processes',
  ]),
  /** For people and for the next attempt: "printed nothing for 10m". */
  reason: freeText,
});

/** Why the watchdog ended a process. */
export type Stop = Stored<typeof stopSchema>;

export function describeStop({ reason }: Stop): string {
  return `was ended by the watchdog: ${reason}`;
}
