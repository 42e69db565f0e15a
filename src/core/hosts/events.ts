import { z } from 'zod';
import { event } from '../define-event.js';

const host = z.string();

export const hostEvents = [
  /** `call` is what Temporal knows its stay by. */
  event('host-joined', {
    host,
    call: z.string(),
    workers: z.number(),
    gateWidth: z.number(),
    isMetered: z.boolean(),
  }),
  /** It gets no new work. What it is running ends by events of its own. */
  event('host-left', { host, reason: z.string() }),
  /** It came after its attempt was given up. `ref` keeps its work. */
  event('result-refused', { attempt: z.number(), ref: z.string().optional() }),
] as const;
