import type { z } from 'zod';
import { oneLine } from '../base/text.js';
import { UserError } from '../base/user-error.js';
import type { AgentSpec } from '../core/agents/agent-spec.js';
import type { LimitFlags, PublishFlags } from '../core/run/events.js';
import { agentName } from './agent.js';
import { LIMITS_WITH_FLAGS, type Limits } from './limit-table.js';
import { schemaOfLimit } from './limits.js';
import { gitRemote, type RemoteSettings, temporalAddress } from './remote.js';
import { branchName, pathName, workerCount } from './schema.js';
import { text } from './values.js';

/** The command line's settings, as typed. */
export interface Flags extends PublishFlags {
  workers?: string;
  plan?: string;
  target?: string;
  agent?: string;
  agentCommand?: string;
  gate?: readonly string[];
  noGates?: boolean;
  knownFailures?: boolean;
  hold?: boolean;
  temporal?: string;
  repo?: string;
  config?: string;
  limits?: LimitFlags;
}

export interface CheckedFlags {
  workers?: number;
  plan?: string;
  target?: string;
  agent?: AgentSpec;
  /** Empty with `--no-gates`, and absent when the flags say nothing of gates. */
  gates?: string[];
  config?: string;
  temporal: Partial<RemoteSettings>;
  limits: Partial<Limits>;
}

const shellLine = text('a shell line');

export function checkFlags(flags: Flags): CheckedFlags {
  return {
    workers: checked('--workers', workerCount.optional(), flags.workers),
    plan: checked('--plan', pathName.optional(), flags.plan),
    target: checked('--target', branchName.optional(), flags.target),
    config: checked('--config', pathName.optional(), flags.config),
    temporal: {
      address: checked('--temporal', temporalAddress.optional(), flags.temporal),
      repo: checked('--repo', gitRemote.optional(), flags.repo),
    },
    agent: agentOf(flags),
    gates: gatesOf(flags),
    limits: limitsOf(flags),
  };
}

function limitsOf({ limits = {} }: Flags): Partial<Limits> {
  const given = LIMITS_WITH_FLAGS.filter(({ setting }) => limits[setting] !== undefined);
  return Object.fromEntries(
    given.map((limit) => [limit.field, checked(limit.flag, schemaOfLimit(limit), limits[limit.setting])]),
  );
}

function agentOf({ agent, agentCommand }: Flags): AgentSpec | undefined {
  if (agent !== undefined && agentCommand !== undefined) throw clash('--agent', '--agent-command');
  if (agent !== undefined) return { use: checked('--agent', agentName, agent), args: [], env: {} };
  if (agentCommand !== undefined)
    return { command: checked('--agent-command', shellLine, agentCommand), env: {} };
  return undefined;
}

function gatesOf({ gate = [], noGates }: Flags): string[] | undefined {
  if (gate.length === 0) return noGates ? [] : undefined;
  if (noGates) throw clash('--gate', '--no-gates');
  return gate.map((line) => checked('--gate', shellLine, line));
}

export function checked<Value>(flag: string, schema: z.ZodType<Value>, typed: string | undefined): Value {
  const result = schema.safeParse(typed);
  if (result.success) return result.data;
  throw new UserError(
    `${flag}: expected ${result.error.issues[0]?.message}, but got "${oneLine(typed ?? '', 80)}"`,
    `Correct ${flag}, or leave it out.`,
  );
}

function clash(flag: string, other: string): UserError {
  return new UserError(`${flag} and ${other} can't be used together`, 'Leave one of them out.');
}
