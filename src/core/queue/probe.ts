import type { Event } from '../events.js';
import type { GatePurpose } from '../gates/events.js';
import { startGate } from '../gates/start.js';
import type { State } from '../state.js';
import { itemOf } from './queries.js';

/** Gates the candidate at the index `to`, which speaks for those from `from` on. */
export function probe(state: State, purpose: GatePurpose, from: number, to: number): Event[] {
  const tested = state.queue.chain.slice(Math.max(from, to + 1 - state.policy.batch), to + 1);
  const tip = tested.at(-1);
  const items = tested.flatMap(({ entry }) => itemOf(entry) ?? []);
  return tip ? startGate(state, purpose, tip, items) : [];
}
