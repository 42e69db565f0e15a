import type { Failure } from '../attempts/outcome.js';
import { onHost } from '../hosts/placement.js';
import type { State } from '../state.js';
import { agentsFor } from './availability.js';
import { type AgentRole, type DownAgent, downAgents, healthOf } from './health.js';

/** What the user is told of an agent that is down. */
export function describeDownAgent(down: DownAgent): Failure {
  return {
    reason: `${nameOfAgentRole(down)} is failing: ${down.outage.reason}`,
    evidence: down.outage.evidence,
    remedy:
      'No item is charged for this. The agent is tried again with back-off, or at once with: supervise resume',
  };
}

export function nameOfAgentRole({ agent, role, host }: AgentRole): string {
  return onHost(`the ${role} (${agent})`, host);
}

/** The first agent that is down with no stand-in, so that work waits for it. */
export function describeAgentOutage(state: State): Failure | undefined {
  const down = downAgents(state.agents).find((each) => standInFor(state, each) === undefined);
  return down && describeDownAgent(down);
}

export function standInFor(state: State, { agent, role, host, outage }: DownAgent): string | undefined {
  if (host !== undefined) return undefined;
  return agentsFor(state, outage.standsInFor ?? agent, role).find(
    (name) => !healthOf(state.agents, { agent: name, role })?.outage,
  );
}
