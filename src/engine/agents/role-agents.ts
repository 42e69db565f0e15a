import type { Settings } from '../../config/settings.js';
import type { AgentSpec } from '../../core/agents/agent-spec.js';
import { availableAgentFor } from '../../core/agents/availability.js';
import type { RoleAgents } from '../../core/agents/role-agents.js';
import type { Role } from '../../core/agents/roles.js';
import { runClock } from '../../core/run/clock.js';
import { choices, configuredAgents, type NamedAgent, nameOfAgent } from './choose-agent.js';
import type { AgentContext } from './context.js';

export function roleAgentsOf(settings: Settings): RoleAgents {
  const { agent, escalate, fallback, roles } = settings;
  const names = (specs: [string, AgentSpec][]): Record<string, string> =>
    Object.fromEntries(specs.map(([key, spec]) => [key, nameOfAgent(settings, spec)]));
  return {
    worker: nameOfAgent(settings, agent),
    named: names([...choices(settings)]),
    escalate: escalate && nameOfAgent(settings, escalate),
    roles: names(Object.entries(roles)),
    jurors: settings.juries.reviewer.map((spec) => nameOfAgent(settings, spec)),
    defaultReviewer:
      roles.reviewer && settings.hasDefaultReviewer ? nameOfAgent(settings, roles.reviewer) : undefined,
    critics: settings.juries.critic.map((spec) => nameOfAgent(settings, spec)),
    fallback: fallback && { name: nameOfAgent(settings, fallback), isWorkerOnly: 'command' in fallback },
  };
}

/** The agent that was asked for, or its stand-in while that one is down or at its usage limit. */
export function availableAgent(
  { settings, recorder: { state } }: AgentContext,
  spec: AgentSpec,
  role: Role,
  attempt?: number,
): NamedAgent & { standsInFor?: string } {
  const name = nameOfAgent(settings, spec);
  const available =
    (state && availableAgentFor(state, name, role, runClock(state, Date.now()), attempt)) ?? name;
  const standIn =
    available === name ? undefined : configuredAgents(settings).find((other) => other.name === available);
  return standIn ? { ...standIn, standsInFor: name } : { name, spec };
}
