import { fleetSize } from '../hosts/placement.js';
import type { ItemState } from '../plan/state.js';
import type { Policy } from '../policy.js';
import type { State } from '../state.js';
import { fallbackFor } from './role-agents.js';
import type { Role } from './roles.js';

/** What it takes to tell who is at a usage limit, and who stands in. */
export interface Availability {
  agents: Pick<State['agents'], 'limited'>;
  policy: Pick<Policy, 'casting'>;
}

/** Who plays `role` in the place of `agent` at `now`: itself, the fallback, or nobody. */
export function availableAgentFor(
  state: Availability,
  agent: string,
  role: Role,
  now: number,
): string | undefined {
  return [agent, fallbackFor(state.policy.casting, role)].find(
    (name) => name !== undefined && (state.agents.limited.get(name)?.until ?? 0) <= now,
  );
}

/** The agent, at its usage limit and with no stand-in, that keeps an item's next attempt from starting. */
export function agentLimitingItem(state: State, itemState: ItemState, now: number): string | undefined {
  const { casting } = state.policy;
  if (state.agents.limited.size === 0 || !casting || itemState.reset || itemState.next?.kind === 'check')
    return undefined;
  const { agent } = itemState.item;
  const usual = (itemState.failures > 0 ? casting.escalate : undefined) ?? casting.worker;
  const worker = agent === undefined ? usual : casting.named[agent];
  const author = itemState.next
    ? agentLimitingRole(state, 'resolver', now)
    : ifLimited(state, worker, 'worker', now);
  // Work that nobody can review would only be paid for again.
  return author ?? casting.jurors.find((juror) => ifLimited(state, juror, 'reviewer', now));
}

export function agentLimitingRole(state: State, role: Role, now: number): string | undefined {
  return ifLimited(state, state.policy.casting?.roles[role], role, now);
}

/** Fewer than there are while the fleet recovers from an outage. */
export function workersAllowed(state: State): number {
  return Math.min(fleetSize(state), state.agents.throttle?.workers ?? Number.POSITIVE_INFINITY);
}

function ifLimited(state: State, agent: string | undefined, role: Role, now: number): string | undefined {
  return agent !== undefined && availableAgentFor(state, agent, role, now) === undefined ? agent : undefined;
}
