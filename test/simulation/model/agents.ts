import { availableAgentFor } from '../../../src/core/agents/availability.js';
import type { AgentFault } from '../../../src/core/agents/fault.js';
import type { RoleAgents } from '../../../src/core/agents/role-agents.js';
import type { Role } from '../../../src/core/agents/roles.js';
import type { Unsuccessful } from '../../../src/core/attempts/outcome.js';
import type { Attempt } from '../../../src/core/attempts/state.js';
import type { Random } from './random.js';
import type { Supervisor } from './supervisor.js';

/** A spell in which some agents fail at every launch, in words that the product has never seen. */
export interface AgentOutage {
  agents: string[];
  kind: AgentFault['kind'];
  from: number;
  to: number;
  /** The machine whose login it hits. Absent: all of them. */
  only?: { host?: string };
  casting: RoleAgents;
}

export function randomAgentOutage(random: Random): AgentOutage {
  const from = random.pick([0, random.between(1000, 5000), random.between(1000, 5000)]);
  const reviewer = random.pick([undefined, 'small', 'small']);
  return {
    agents: random.pick([['main'], ['main'], ['small'], ['main', 'small', 'spare']]),
    kind: random.pick(['account', 'error', 'exit', 'exit'] as const),
    from,
    to: from + random.between(2000, 15_000),
    only: random.pick([undefined, undefined, { host: undefined }, { host: 'x' }]),
    casting: {
      worker: 'main',
      named: {},
      roles: { scheduler: 'main', resolver: 'main', critic: 'main', reviewer: reviewer ?? 'main' },
      jurors: reviewer ? [reviewer] : [],
      defaultReviewer: random.pick([undefined, reviewer]),
      critics: ['main'],
      fallback: random.chance(0.25) ? { name: 'spare', isWorkerOnly: random.chance(0.5) } : undefined,
    },
  };
}

/** One launch of the agent that the core chooses for a role. Undefined if it works. */
export function launchAgent(supervisor: Supervisor, role: Role, attempt?: Attempt): Unsuccessful | undefined {
  const { world, state } = supervisor;
  const outage = world.agentOutage;
  if (!outage) return undefined;
  const asked = role === 'worker' ? outage.casting.worker : outage.casting.roles[role];
  const host = attempt?.host;
  const agent = (host ? undefined : availableAgentFor(state, asked, role, world.now, attempt?.id)) ?? asked;
  const isDown =
    !world.areFaultsOver &&
    outage.agents.includes(agent) &&
    world.now >= outage.from &&
    world.now < outage.to &&
    (!outage.only || outage.only.host === host);
  world.notifyCheckers({ type: 'agent-launches', agent, role, attempt: attempt?.id, isDown });
  if (!isDown) {
    supervisor.record({ type: 'agent-worked', agent, role, attempt: attempt?.id, isFinished: true });
    return undefined;
  }
  const { kind } = outage;
  const output = `No widgets left for ${attempt?.item ?? 'you'} (request req_${world.random.between(1, 1e6)})`;
  const fault = {
    agent,
    role,
    standsInFor: agent === asked ? undefined : asked,
    kind,
    output,
    hasUsedTools: false,
  };
  if (kind === 'account') return { kind: 'unusable', reason: output, fault };
  return { kind: 'failed', reason: kind === 'exit' ? 'the agent exited with code 1' : output, fault };
}
