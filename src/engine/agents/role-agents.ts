import type { Settings } from '../../config/settings.js';
import type { AgentSpec } from '../../core/agents/agent-spec.js';
import { availableAgentFor } from '../../core/agents/availability.js';
import type { RoleAgents } from '../../core/agents/role-agents.js';
import type { Role } from '../../core/agents/roles.js';
import { choices, type NamedAgent, nameOfAgent } from './choose-agent.js';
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
    critics: settings.juries.critic.map((spec) => nameOfAgent(settings, spec)),
    fallback: fallback && { name: nameOfAgent(settings, fallback), isWorkerOnly: 'command' in fallback },
  };
}

/** The agent that was asked for, or the fallback while that one is at its usage limit. */
export function availableAgent(
  { settings, recorder }: AgentContext,
  spec: AgentSpec,
  role: Role,
): NamedAgent {
  const name = nameOfAgent(settings, spec);
  const available = (recorder.state && availableAgentFor(recorder.state, name, role, Date.now())) ?? name;
  return available !== name && settings.fallback
    ? { name: available, spec: settings.fallback }
    : { name, spec };
}
