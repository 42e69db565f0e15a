import { awaitingReview } from '../attempts/earlier-work.js';
import { canRunRemotely, fleetSize } from '../hosts/placement.js';
import type { ItemState } from '../plan/state.js';
import type { Policy } from '../policy.js';
import type { State } from '../state.js';
import { type AgentRole, type DownAgent, downAgents, healthOf, mayTry } from './health.js';
import { fallbackFor } from './role-agents.js';
import type { Role } from './roles.js';

/** What it takes to tell who is down or at a usage limit, and who stands in. */
export interface Availability {
  agents: Pick<State['agents'], 'limited' | 'health'>;
  policy: Pick<Policy, 'casting'>;
}

/**
 * The agent that takes `role` at `now`: `agent` itself, a stand-in while `agent` is down or at its usage limit, or
 * none. An agent that is being probed is available to that `attempt` alone.
 */
export function availableAgentFor(
  state: Availability,
  agent: string,
  role: string,
  now: number,
  attempt?: number,
): string | undefined {
  return agentsFor(state, agent, role).find((name) => {
    const outage = healthOf(state.agents, { agent: name, role })?.outage;
    return (state.agents.limited.get(name)?.until ?? 0) <= now && (!outage || mayTry(outage, now, attempt));
  });
}

/** `agent` and its stand-ins, best first. An account may lack the small model that is the reviewer's default. */
export function agentsFor(
  { agents, policy: { casting } }: Availability,
  agent: string,
  role: string,
): string[] {
  const isDefaultDown =
    role === 'reviewer' && agent === casting?.defaultReviewer && healthOf(agents, { agent, role })?.outage;
  return [agent, isDefaultDown ? casting.worker : undefined, fallbackFor(casting, role)].filter(
    (name) => name !== undefined,
  );
}

/** Whether an agent that the item's next attempt needs here is down or at its usage limit, with no stand-in. */
export function lacksAgent(state: State, itemState: ItemState, now: number): boolean {
  return agentsNeeded(state, itemState).some(
    ({ agent, role }) => availableAgentFor(state, agent, role, now) === undefined,
  );
}

/** Whether the item's next attempt, if it starts at `now` on that agent's machine, tries an agent that is down. */
export function wouldProbe(state: State, down: DownAgent, itemState: ItemState, now: number): boolean {
  if (!mayTry(down.outage, now)) return false;
  // An attempt on a host tries every role there, so it waits for each back-off.
  if (down.host !== undefined)
    return (
      canRunRemotely(state, itemState) &&
      downAgents(state.agents).every(({ host, outage }) => host !== down.host || mayTry(outage, now))
    );
  return agentsNeeded(state, itemState).some(
    ({ agent, role }) => role === down.role && availableAgentFor(state, agent, role, now) === down.agent,
  );
}

export function agentLimitingRole(state: State, role: Role, now: number): string | undefined {
  const agent = state.policy.casting?.roles[role];
  return agent !== undefined && availableAgentFor(state, agent, role, now) === undefined ? agent : undefined;
}

/** How many workers may run: fewer than the fleet's size while it recovers from an outage. */
export function workersAllowed(state: State): number {
  return Math.min(fleetSize(state), state.agents.throttle?.workers ?? Number.POSITIVE_INFINITY);
}

/** The reviewers are among them, so that work which could not be reviewed does not pile up. */
function agentsNeeded({ policy: { casting }, mission }: State, itemState: ItemState): AgentRole[] {
  if (!casting || itemState.reset || itemState.next?.kind === 'check' || itemState.next?.kind === 'submit')
    return [];
  const jurors = casting.jurors.map((agent) => ({ agent, role: 'reviewer' }));
  if (!itemState.next && awaitingReview(itemState)) return jurors;
  const named = itemState.item.agent;
  const escalates = itemState.failures > 0 && !(mission?.kind === 'loop' && itemState.origin === 'step');
  const usual = (escalates ? casting.escalate : undefined) ?? casting.worker;
  const worker = named === undefined ? usual : casting.named[named];
  const [agent, role] = itemState.next ? [casting.roles.resolver, 'resolver'] : [worker, 'worker'];
  return agent === undefined ? jurors : [{ agent, role }, ...jurors];
}
