import type { z } from 'zod';
import { SIGNALS, type Signal } from '../core/drift/events.js';
import type { DriftPolicy } from '../core/policy.js';
import { count, list, orOff, scalar, section } from './values.js';

const SWITCH: Record<string, boolean> = { on: true, true: true, off: false, false: false };

const onOff = scalar('"on" or "off"', (typed) => SWITCH[typed.toLowerCase()]).default(true);

const threshold = (min: number, fallback: number | null): z.ZodType<number | undefined> =>
  orOff(count(min))
    .default(fallback)
    .transform((value) => value ?? undefined);

const asked = scalar(`"on", "off", or some of ${SIGNALS.join(', ')}`, (typed): Signal[] | undefined => {
  const isOn = SWITCH[typed.toLowerCase()];
  if (isOn !== undefined) return isOn ? [...SIGNALS] : [];
  const signal = SIGNALS.find((name) => name === typed);
  return signal && [signal];
});

export const driftSchema: z.ZodType<DriftPolicy> = section({
  sameFailure: threshold(2, 3),
  stalled: threshold(1, 10),
  parked: threshold(1, 5),
  followUps: threshold(1, 6),
  review: threshold(1, null),
  goal: onOff,
  specs: onOff,
  undo: onOff,
  ask: list(asked)
    .prefault([])
    .transform((signals) => signals.flat()),
});
