import { isDeepStrictEqual } from 'node:util';
import { execa } from 'execa';
import type { CliSpec } from '../../../agents/adapter.js';
import { ADAPTERS } from '../../../agents/adapters.js';
import { missingAgent } from '../../../agents/probe.js';
import { listOf, oneLine } from '../../../base/text.js';
import type { Settings } from '../../../config/settings.js';
import type { AgentSpec } from '../../../core/agents/agent-spec.js';
import type { Role } from '../../../core/agents/roles.js';
import type { Item } from '../../../core/plan/item.js';
import type { NamedAgent } from '../../../engine/agents/choose-agent.js';
import { agentsInUse, neededAgents } from '../../../engine/agents/choose-agent.js';
import { describeUnheldReaders } from '../../../engine/agents/unheld-readers.js';
import type { Checkup } from './checkup.js';

const VERSION_TIMEOUT_MS = 30_000;

export interface AgentInUse extends NamedAgent {
  roles: Role[];
}

/** Asks each CLI for its version and its help, which costs no tokens. Returns the agents that can be launched. */
export async function checkAgents(
  checkup: Checkup,
  settings: Settings,
  items: Item[],
  env: Record<string, string>,
): Promise<AgentInUse[]> {
  const programOf = (spec: CliSpec): string => `${spec.use} ${spec.env.PATH}`;
  const workers = items.some((item) => !item.done) ? [] : [settings.agent];
  const needed = [...workers, ...neededAgents(settings, items)]
    .filter((spec) => 'use' in spec)
    .map(programOf);
  const works = new Map<string, boolean>();
  const agents = agentsInUse(settings, items);
  for (const { spec } of agents) {
    if ('command' in spec) {
      checkup.pass('agent', `the command ${oneLine(spec.command, 100)} (not run)`);
    } else if ('acp' in spec) {
      checkup.pass('agent', `over ACP: ${oneLine(spec.acp, 100)}`);
    } else if (!works.has(programOf(spec))) {
      const missing = missingAgent(spec, env);
      if (missing)
        checkup[needed.includes(programOf(spec)) ? 'fail' : 'note']('agent', missing.problem, missing.remedy);
      works.set(programOf(spec), !missing && (await checkVersion(checkup, spec, env)));
    }
  }
  const unheld = describeUnheldReaders(settings);
  if (unheld) checkup.note('roles', unheld, 'Under "roles", name a CLI that supervise has an adapter for.');
  return agents
    .filter(({ spec }) => !('use' in spec) || works.get(programOf(spec)))
    .map((agent) => ({ ...agent, roles: rolesOf(settings, agent.spec) }));
}

/** An agent that no role names is a worker for the items that ask for it, or stands in for one. */
function rolesOf({ agent, roles, juries }: Settings, spec: AgentSpec): Role[] {
  const named: [Role, (AgentSpec | undefined)[]][] = [
    ['worker', [agent]],
    ['resolver', [roles.resolver]],
    ['scheduler', [roles.scheduler]],
    ['reviewer', [roles.reviewer, ...juries.reviewer]],
    ['critic', [roles.critic, ...juries.critic]],
  ];
  const own = named.filter(([, specs]) => specs.some((other) => isDeepStrictEqual(other, spec)));
  return own.length > 0 ? own.map(([role]) => role) : ['worker'];
}

async function checkVersion(checkup: Checkup, spec: CliSpec, env: Record<string, string>): Promise<boolean> {
  const { executable, versionArgs, helpArgs, flags, testedVersion, install } = ADAPTERS[spec.use];
  const { failure, output } = await ask(spec, versionArgs, env);
  if (failure) {
    checkup.fail('agent', failure, `Install it again: ${install}`, output);
    return false;
  }
  const version = /\d+\.\d+\.\d+/.exec(output)?.[0];
  if (version === testedVersion) {
    checkup.pass('agent', `${executable} ${version}`);
    return true;
  }
  // A newer version may hide a flag that it still takes.
  const isOlder = version !== undefined && version.localeCompare(testedVersion, 'en', { numeric: true }) < 0;
  const lacking = isOlder ? unlisted(flags, (await ask(spec, helpArgs, env)).output) : [];
  // Help that lists none of them is a wrapper's, and tells nothing.
  if (lacking.length > 0 && lacking.length < flags.length) {
    checkup.fail(
      'agent',
      `${executable} ${version} is too old: it lacks ${listOf(lacking, 5)}`,
      `Update it: ${install}@${testedVersion}`,
    );
    return false;
  }
  checkup.note(
    'agent',
    `${executable} ${version ?? 'of an unknown version'}; supervise was tested with ${testedVersion}`,
    `If its runs go wrong: ${install}@${testedVersion}`,
  );
  return true;
}

function unlisted(flags: string[], help: string): string[] {
  const listed = new Set(help.match(/--[\w-]+/g));
  return flags.filter((flag) => !listed.has(flag));
}

async function ask(
  spec: CliSpec,
  args: string[],
  env: Record<string, string>,
): Promise<{ failure?: string; output: string }> {
  const { executable } = ADAPTERS[spec.use];
  const { failed, timedOut, all } = await execa(executable, args, {
    env: { ...env, ...spec.env },
    extendEnv: false,
    stdin: 'ignore',
    all: true,
    reject: false,
    timeout: VERSION_TIMEOUT_MS,
    maxBuffer: 256 * 1024,
  });
  const failure = `\`${[executable, ...args].join(' ')}\` ${timedOut ? 'gave no answer' : 'failed'}`;
  return { failure: failed ? failure : undefined, output: all };
}
