import type { Availability } from '../../core/agents/availability.js';
import { noteUsageLimit } from '../../core/agents/fold.js';
import { progressOf } from '../../core/attempts/fold.js';
import type { Attempt } from '../../core/attempts/state.js';
import type { Event } from '../../core/events.js';
import { addUsage, NO_USAGE } from '../../core/run/usage.js';
import type { Redactor } from '../../engine/secrets/redactor.js';
import { type Progress, relayedEventSchema } from '../protocol.js';

/** Far below what Temporal takes in one heartbeat. Events that do not fit wait for the report. */
const MAX_HEARTBEAT_CHARACTERS = 32_000;

export type HostAvailability = Parameters<typeof noteUsageLimit>[0] & Availability;

/** Stands in for the journal during one attempt on a host, and keeps what the supervisor is to be told. */
export class ProgressRecorder {
  /** The last agent that met its usage limit. */
  limitedAgent: string | undefined;

  constructor(
    private readonly attempt: Attempt,
    readonly progress: Progress,
    readonly state: HostAvailability,
    private readonly redactor: Redactor,
    private readonly onChange: () => void,
  ) {
    for (const event of progress.events) Object.assign(attempt, progressOf(event));
  }

  record(...events: Event[]): void {
    const { progress } = this;
    for (const event of events.map((given) => this.redactor.event(given))) {
      if (event.type === 'usage-reported') {
        progress.usage[event.role] = addUsage(progress.usage[event.role] ?? NO_USAGE, event.usage);
      } else if (event.type === 'agent-limited') {
        noteUsageLimit(this.state, { ...event, at: Date.now() });
        this.limitedAgent = event.agent;
      } else {
        // Keep only the last `work-saved`, so that the report does not name work that was withheld for holding a key.
        if (event.type === 'work-saved')
          progress.events = progress.events.filter(({ type }) => type !== event.type);
        progress.events.push(relayedEventSchema.parse(event));
        Object.assign(this.attempt, progressOf(event));
      }
    }
    this.onChange();
  }

  warn(text: string): void {
    this.record({ type: 'notice', level: 'warning', text });
  }

  inform(text: string): void {
    this.record({ type: 'notice', level: 'info', text });
  }

  heartbeat(activity: string | undefined): Progress {
    const { usage, events } = this.progress;
    let characters = 0;
    const end = events.findIndex((event) => {
      characters += JSON.stringify(event).length;
      return event.type === 'work-saved' || characters > MAX_HEARTBEAT_CHARACTERS;
    });
    return { activity, usage, events: end === -1 ? events : events.slice(0, end) };
  }
}
