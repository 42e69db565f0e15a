import { fleetSize } from '../hosts/placement.js';
import type { ItemState } from '../plan/state.js';
import type { State } from '../state.js';
import type { Role } from './agent-spec.js';
import { fallbackFor } from './role-agents.js';

/** What it takes to tell who is at a usage limit, and who stands in. */
export type Availability = Pick<State, 'limitedAgents'> & { rules: Pick<State['rules'], 'casting'> };

/** Who plays `role` in the place of `agent` at `now`: itself, the fallback, or nobody. */
export function player(state: Availability, agent: string, role: Role, now: number): string | undefined {
  return [agent, fallbackFor(state.rules.casting, role)].find(
    (name) => name !== undefined && (state.limitedAgents.get(name)?.until ?? 0) <= now,
  );
}

/** The agent, at its usage limit and with no stand-in, that keeps an item's next attempt from starting. */
export function limitHolding(state: State, known: ItemState, now: number): string | undefined {
  const { casting } = state.rules;
  if (state.limitedAgents.size === 0 || !casting || known.reset || known.next?.kind === 'check')
    return undefined;
  const { agent } = known.item;
  const usual = (known.failures > 0 ? casting.escalate : undefined) ?? casting.worker;
  const worker = agent === undefined ? usual : casting.named[agent];
  const author = known.next ? roleHeld(state, 'resolver', now) : held(state, worker, 'worker', now);
  // Work that nobody can review would only be paid for again.
  return author ?? casting.jurors.find((juror) => held(state, juror, 'reviewer', now));
}

export function roleHeld(state: State, role: Role, now: number): string | undefined {
  return held(state, state.rules.casting?.roles[role], role, now);
}

/** Fewer than there are while the fleet recovers from an outage. */
export function workersAllowed(state: State): number {
  return Math.min(fleetSize(state), state.throttle?.workers ?? Number.POSITIVE_INFINITY);
}

function held(state: State, agent: string | undefined, role: Role, now: number): string | undefined {
  return agent !== undefined && player(state, agent, role, now) === undefined ? agent : undefined;
}
