import { event } from '../define-event.js';
import { gateFailureSchema } from '../gates/events.js';

export const outageEvents = [
  /** A commit that passed the gates before now fails them, so no change to the code is to blame. */
  event('outage-started', { failure: gateFailureSchema }),
  event('outage-ended', {}),
] as const;
