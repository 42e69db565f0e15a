import type { State } from '../state.js';

export const HEARTBEAT_MS = 10_000;

/** With a heartbeat running, a longer gap between events means that the machine slept. */
const MAX_WAKING_GAP_MS = 3 * HEARTBEAT_MS;

export function aliveMs(state: State, now: number): number {
  const gapMs = now - state.run.lastEventAt;
  return state.run.aliveMs + (gapMs > 0 && gapMs <= MAX_WAKING_GAP_MS ? gapMs : 0);
}
