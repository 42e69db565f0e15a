import { decide } from '../decide.js';
import type { Event } from '../events.js';
import { isTargetAboutToFollow } from '../green-line/queries.js';
import type { State } from '../state.js';
import { HEARTBEAT_MS, runClock } from './clock.js';

/** Far more than a fleet of any size needs. A rule that never settles would otherwise fill the disk with events. */
export const MAX_STEPS_IN_A_ROW = 10_000;

/** What the core must know of the green line's writer. None of it needs to outlive the supervisor. */
export interface WriterStatus {
  isIdle: boolean;
  /** The green line's tip at the last `final-sync`. */
  finalSyncAt: string | undefined;
}

/** A sync rereads the green and target branches, lets the target follow, and writes to the user's plan. */
export type Step = { kind: 'record'; events: Event[] } | { kind: 'sync' | 'final-sync' | 'wait' };

/** What the supervisor does next. It asks again after each `record`. */
export function nextStep(state: State, epochMs: number, writer: WriterStatus): Step {
  if (state.run.ended) return { kind: 'wait' };
  const now = runClock(state, epochMs);
  // If the machine's clock was set back, this heartbeat tells the state by how much.
  if (now < state.run.lastEventAt || now - state.run.lastEventAt >= HEARTBEAT_MS)
    return { kind: 'record', events: [{ type: 'heartbeat' }] };
  const events = decide(state, now);
  if (events.length === 0) return { kind: writer.isIdle && isTargetAboutToFollow(state) ? 'sync' : 'wait' };
  if (events[0]?.type !== 'run-ended') return { kind: 'record', events };

  // The user's plan may still lack a tick, so a run ends only after a sync at the green line's present tip.
  if (!writer.isIdle) return { kind: 'wait' };
  return writer.finalSyncAt === state.line.commit ? { kind: 'record', events } : { kind: 'final-sync' };
}
