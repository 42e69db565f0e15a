import type { Event } from '../events.js';
import type { Point } from '../green-line/events.js';
import { placeGate } from '../hosts/placement.js';
import type { State } from '../state.js';
import type { GatePurpose } from './events.js';

/** Nothing, if the slots are full or that tree is being gated already. */
export function startGate(state: State, purpose: GatePurpose, point: Point, items: string[]): Event[] {
  const place = placeGate(state, purpose);
  if (!place || isBeingGated(state, point)) return [];
  const { commit, key } = point;
  return [
    { type: 'gate-started', gate: state.gates.lastId + 1, purpose, point: { commit, key }, items, ...place },
  ];
}

export function isBeingGated(state: State, { key }: Point): boolean {
  for (const gate of state.gates.running.values()) if (gate.point.key === key) return true;
  return false;
}
