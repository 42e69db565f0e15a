import type { Recorded } from '../events.js';
import type { MutableState, State } from '../state.js';

export const HEARTBEAT_MS = 10_000;

/** With a heartbeat running, a longer gap between events means that the machine slept. */
const MAX_WAKING_GAP_MS = 3 * HEARTBEAT_MS;

export function aliveMs(state: State, now: number): number {
  const gapMs = now - state.run.lastEventAt;
  return state.run.aliveMs + (gapMs > 0 && gapMs <= MAX_WAKING_GAP_MS ? gapMs : 0);
}

/** A reading of the machine's clock as a time of the state's own clock, which never runs backwards. */
export function runClock({ run }: { run?: Pick<State['run'], 'setBackMs'> }, epochMs: number): number {
  return epochMs + (run?.setBackMs ?? 0);
}

/** The event with its times on the state's clock. One that is older than the last shows that the clock was set back. */
export function onRunClock(state: MutableState, event: Recorded): Recorded {
  state.run.setBackMs = Math.max(state.run.setBackMs, state.run.lastEventAt - event.at);
  if (state.run.setBackMs === 0) return event;
  const moved = { ...event, at: runClock(state, event.at) };
  // A service names the moment at which its limit lifts.
  if (moved.type === 'agent-limited' && moved.resetsAt !== undefined)
    moved.resetsAt = runClock(state, moved.resetsAt);
  if (
    moved.type === 'attempt-ended' &&
    moved.outcome.kind === 'unavailable' &&
    moved.outcome.until !== undefined
  )
    moved.outcome = { ...moved.outcome, until: runClock(state, moved.outcome.until) };
  return moved;
}
