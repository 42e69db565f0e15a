import { z } from 'zod';
import { event } from '../define-event.js';
import { freeText, identifier } from '../strings.js';

const host = identifier;

export const hostEvents = [
  /** `call` is the id of the Temporal call that lasts while the host is joined. */
  event('host-joined', {
    host,
    call: identifier,
    workers: z.number(),
    gateWidth: z.number(),
    isMetered: z.boolean(),
  }),
  /** The host gets no new work. Its running attempts and gates end by events of their own. */
  event('host-left', { host, reason: freeText }),
  /** A host's result arrived after its attempt had been given up. `ref` keeps the work. */
  event('result-refused', { attempt: z.number(), ref: identifier.optional() }),
] as const;
