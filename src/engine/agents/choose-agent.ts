import { isDeepStrictEqual } from 'node:util';
import type { AgentRequest } from '../../agents/types.js';
import { didYouMean } from '../../base/did-you-mean.js';
import { oneLine } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import type { Settings } from '../../config/settings.js';
import { AGENT_NAMES, type AgentSpec } from '../../core/agents/agent-spec.js';
import { ROLE_TRAITS } from '../../core/agents/roles.js';
import type { Item } from '../../core/plan/item.js';
import type { JobLimits } from '../../process/limit-checks.js';

/** A CLI or an ACP agent prints within seconds. A shell command may print nothing until it is done. */
const CLI_STARTUP_MS = 2 * 60_000;

/** Equal specs are one agent, with one name, one bill and one usage limit. */
export interface NamedAgent {
  name: string;
  spec: AgentSpec;
}

/** The agent that the item names, or else the run's, or after a failure the stronger one. */
export function agentFor(settings: Settings, item: Item, hasFailed = false): AgentSpec {
  const refusal = unknownAgent(settings, item);
  if (refusal) throw refusal;
  const named = item.agent === undefined ? undefined : choices(settings).get(item.agent);
  return named ?? (hasFailed ? settings.escalate : undefined) ?? settings.agent;
}

/** The error for an item that names an unknown agent. At start-up it refuses the run; later it parks only that item. */
export function unknownAgent(settings: Settings, item: Item): UserError | undefined {
  if (item.agent === undefined || choices(settings).has(item.agent)) return undefined;
  const names = [...choices(settings).keys()];
  return new UserError(
    `the item ${item.id} asks for the unknown agent "${oneLine(item.agent)}"`,
    `${didYouMean(item.agent, names)}Name one of ${names.join(', ')}, or remove its agent: line.`,
  );
}

/** What an item's `agent:` may say. The name of the run's own CLI keeps the run's options. */
export function choices({ agent, agents }: Settings): Map<string, AgentSpec> {
  const bare = AGENT_NAMES.map((use): [string, AgentSpec] => [
    use,
    'use' in agent && agent.use === use ? agent : { use, args: [], env: {} },
  ]);
  return new Map([...bare, ...Object.entries(agents)]);
}

/** The agents without which a run of these items does not start. */
export function neededAgents(settings: Settings, items: Item[]): AgentSpec[] {
  const { roles, fallback, escalate } = settings;
  const hasWorkers = settings.workers > 0;
  const others = ROLE_TRAITS.filter(
    ([, { neededBy }]) => neededBy === 'every-run' || (neededBy && hasWorkers),
  ).flatMap(([role]) => roles[role] ?? []);
  if (!hasWorkers) return others;
  const workers = items.filter((item) => !item.done).map((item) => agentFor(settings, item));
  const specs = [...workers, ...others, ...settings.juries.reviewer, fallback, escalate];
  return [...new Set(specs)].filter((spec) => spec !== undefined);
}

/** The agents in the settings, and the CLIs that open items name. */
export function agentsInUse(settings: Settings, items: Item[]): NamedAgent[] {
  const asked = new Set(items.filter((item) => !item.done).map((item) => item.agent));
  const specs = [...choices(settings)].filter(([name]) => asked.has(name)).map(([, spec]) => spec);
  return nameAgents(settings, specs);
}

export function configuredAgents(settings: Settings): NamedAgent[] {
  return nameAgents(settings, []);
}

export function nameOfAgent(settings: Settings, spec: AgentSpec): string {
  return nameAgents(settings, [spec]).find((other) => isDeepStrictEqual(other.spec, spec))?.name ?? '';
}

function nameAgents(settings: Settings, others: AgentSpec[]): NamedAgent[] {
  const { agent, agents, roles, escalate, fallback } = settings;
  const named: NamedAgent[] = [];
  for (const spec of [
    agent,
    ...Object.values(agents),
    escalate,
    fallback,
    ...Object.values(roles),
    ...Object.values(settings.juries).flat(),
    ...others,
  ]) {
    if (!spec || named.some((other) => isDeepStrictEqual(other.spec, spec))) continue;
    const given = Object.keys(agents).find((name) => isDeepStrictEqual(agents[name], spec));
    const label = given ?? labelOf(spec);
    let name = label;
    for (let count = 2; named.some((other) => other.name === name); count++) name = `${label} (${count})`;
    named.push({ name, spec });
  }
  return named;
}

function labelOf(spec: AgentSpec): string {
  if ('use' in spec) return [spec.use, spec.model].filter(Boolean).join(' ');
  return 'acp' in spec ? 'acp' : 'command';
}

export function agentLimits({ limits }: Settings, spec: AgentSpec, job: JobLimits): AgentRequest['limits'] {
  return {
    ...job,
    startupMs: limits.startupMs ?? ('command' in spec ? undefined : CLI_STARTUP_MS),
    commandMs: limits.commandMs,
    afterResultMs: limits.afterResultMs,
    repeats: limits.repeats,
    tokens: limits.attemptTokens,
    costUsd: limits.attemptCostUsd,
  };
}
