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

/** The agent that takes `role` at `now`: `agent` itself, the fallback while `agent` is at its usage limit, or none. */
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
  // Do not start work while a reviewer is limited: it could not be reviewed, and would be paid for twice.
  return author ?? casting.jurors.find((juror) => ifLimited(state, juror, 'reviewer', now));
}

export function agentLimitingRole(state: State, role: Role, now: number): string | undefined {
  return ifLimited(state, state.policy.casting?.roles[role], role, now);
}

/** How many workers may run: fewer than the fleet's size while it recovers from an outage. */
export function workersAllowed(state: State): number {
  return Math.min(fleetSize(state), state.agents.throttle?.workers ?? Number.POSITIVE_INFINITY);
}

function ifLimited(state: State, agent: string | undefined, role: Role, now: number): string | undefined {
  return agent !== undefined && availableAgentFor(state, agent, role, now) === undefined ? agent : undefined;
}
