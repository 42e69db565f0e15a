import { UserError } from '../base/user-error.js';
import type { AgentSpec } from '../core/agents/agent-spec.js';
import type { Reporting } from '../core/run/reporting.js';
import { findProgram } from '../process/find-program.js';
import { ACP_BILLING } from './acp/traits.js';
import type { Billing, Environment } from './adapter.js';
import { ADAPTERS } from './adapters.js';

/** Throws unless the agent's CLI is on the PATH. It only looks, and launches nothing. */
export function requireAgent(spec: AgentSpec, env: Environment): void {
  const error = missingAgent(spec, env);
  if (error) throw error;
}

export function missingAgent(spec: AgentSpec, env: Environment): UserError | undefined {
  if (!('use' in spec)) return undefined;
  const { executable, install } = ADAPTERS[spec.use];
  if (findProgram(executable, spec.env.PATH ?? env.PATH ?? '')) return undefined;
  return new UserError(
    `The agent "${executable}" is not on the PATH.`,
    `Install it with \`${install}\`, or name another agent with --agent or --agent-command.`,
  );
}

/** Who pays for this agent's tokens. It names variables, never their values. */
export function billingOf(spec: AgentSpec, env: Environment, root?: string): Billing {
  if ('acp' in spec) return ACP_BILLING;
  if ('command' in spec) return { metered: true, description: 'whatever the command reports' };
  return ADAPTERS[spec.use].billing({ env: { ...env, ...spec.env }, args: spec.args, root });
}

export function reportingOf(spec: AgentSpec): Omit<Reporting, 'agent'> {
  if (!('use' in spec)) return { tokens: 'maybe', cost: 'maybe' };
  return { tokens: 'yes', cost: spec.prices ? 'yes' : ADAPTERS[spec.use].reportsCost };
}
