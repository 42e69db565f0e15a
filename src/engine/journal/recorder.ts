import type { Event, Recorded } from '../../core/events.js';
import { apply } from '../../core/fold.js';
import type { MutableState, State } from '../../core/state.js';
import type { Redactor } from '../secrets/redactor.js';
import type { JournalWriter } from './journal.js';

export type Listener = (event: Recorded, state: State) => void;

/** The one way in which a run's state changes: into the journal first, then the state, then the listeners. */
export class Recorder {
  private readonly listeners = new Set<Listener>();

  readonly state: State;

  constructor(
    private readonly mutableState: MutableState,
    private readonly journal: JournalWriter,
    private readonly redactor: Redactor,
  ) {
    this.state = mutableState;
    redactor.spare(mutableState.plan.items.keys());
  }

  /** The events go out in one write, so a crash keeps all of them or none. */
  record(...events: Event[]): void {
    if (events.length === 0) return;
    const at = Date.now();
    const recorded = events.map((event): Recorded => Object.assign({ type: event.type, at }, event));
    this.redactor.spare(events.flatMap(idsAddedBy));
    const redacted = recorded.map((event) => this.redactor.event(event));
    this.journal.append(redacted);
    for (const [index, event] of redacted.entries()) {
      // The user's own items stay as they wrote them: a redacted `verify` would not run.
      apply(this.mutableState, (event.type === 'plan-read' && recorded[index]) || event);
      for (const listener of this.listeners) listener(event, this.state);
    }
  }

  warn(text: string): void {
    this.record({ type: 'notice', level: 'warning', text });
  }

  inform(text: string): void {
    this.record({ type: 'notice', level: 'info', text });
  }

  listen(listener: Listener): void {
    this.listeners.add(listener);
  }

  /** Settles once all that has been recorded would outlast a power cut. */
  synced(): Promise<void> {
    return this.journal.synced();
  }

  close(): void {
    this.journal.close();
  }
}

function idsAddedBy(event: Event): readonly string[] {
  if (event.type === 'plan-read') return event.changed.map(({ id }) => id);
  return event.type === 'items-added' ? event.items.map(({ id }) => id) : [];
}
