import type { DeepReadonly } from '../../base/deep-readonly.js';
import type { Attempt } from '../../core/attempts/state.js';
import type { Event } from '../../core/events.js';
import { addUsage, NO_USAGE, usageBeyond } from '../../core/run/usage.js';
import type { Progress, RelayedEvent } from '../protocol.js';

/** The bill for what a host has reported in all, less what the attempt was billed already. */
export function unbilledUsageEvents(attempt: Attempt, byRole: Progress['usage']): Event[] {
  let reported = NO_USAGE;
  let billed = attempt.usage;
  return Object.entries(byRole).flatMap(([role, spent]): Event[] => {
    reported = addUsage(reported, spent);
    const usage = usageBeyond(reported, billed);
    if (!usage) return [];
    billed = addUsage(billed, usage);
    return [{ type: 'usage-reported', attempt: attempt.id, role, usage }];
  });
}

/** Accepts only events about the progress of the host's own attempt, so that a host cannot steer the run. */
export function acceptedEvents({ id, host }: Attempt, events: DeepReadonly<RelayedEvent[]>): Event[] {
  return events.flatMap((event): Event[] => {
    switch (event.type) {
      case 'notice':
        return [{ ...event, text: `${host}: ${event.text}` }];
      case 'agent-metered':
        return [{ ...event, agent: `${event.agent} on ${host}` }];
      case 'agent-started':
        return [{ type: event.type, attempt: id }];
      case 'agent-identified':
        // The conversation is on the host.
        return [{ ...event, attempt: id, agent: { ...event.agent, session: undefined } }];
      case 'watchdog-fired':
      case 'agent-worked':
      case 'agent-finished':
      case 'work-saved':
      case 'audit-doubted':
        return [{ ...event, attempt: id }];
      default:
        return [];
    }
  });
}
