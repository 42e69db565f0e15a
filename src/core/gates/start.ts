import type { Event } from '../events.js';
import type { Point } from '../green-line/events.js';
import { placeGate } from '../hosts/placement.js';
import type { State } from '../state.js';
import type { GateFailure, GatePurpose } from './events.js';
import { selectionOf } from './events.js';

/** Nothing, if the slots are full or that tree is being gated already. `suspect` is a queue entry's id. */
export function startGate(
  state: State,
  purpose: GatePurpose,
  point: Point,
  items: string[],
  suspect?: string,
): Event[] {
  const place = placeGate(state, purpose);
  if (!place || isBeingGated(state, point)) return [];
  const { commit, key } = point;
  const gate = state.gates.lastId + 1;
  return [{ type: 'gate-started', gate, purpose, point: { commit, key }, items, ...place, suspect }];
}

/** Runs only the tests that `failure` names. Nothing, if the slots are full or that tree is being gated already. */
export function startNarrowRun(
  state: State,
  failure: GateFailure,
  point: Point,
  { items = [], suspect }: { items?: string[]; suspect?: string } = {},
): Event[] {
  const only = selectionOf(failure);
  if (!only || !placeGate(state, 'narrow') || isBeingGated(state, point)) return [];
  const { commit, key } = point;
  return [
    {
      type: 'narrow-run-started',
      gate: state.gates.lastId + 1,
      point: { commit, key },
      items,
      only,
      suspect,
    },
  ];
}

export function isBeingGated(state: State, { key }: Point): boolean {
  for (const gate of state.gates.running.values()) if (gate.point.key === key) return true;
  return false;
}
