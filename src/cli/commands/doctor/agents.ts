import { execa } from 'execa';
import type { CliSpec } from '../../../agents/adapter.js';
import { ADAPTERS } from '../../../agents/adapters.js';
import { missingAgent } from '../../../agents/probe.js';
import { oneLine } from '../../../base/text.js';
import type { Settings } from '../../../config/settings.js';
import type { Item } from '../../../core/plan/item.js';
import { agentsInUse, neededAgents } from '../../../engine/agents/choose-agent.js';
import type { Checkup } from './checkup.js';

const VERSION_TIMEOUT_MS = 30_000;

/** Asks each CLI for its version and nothing else, so that a check-up costs no tokens. */
export async function checkAgents(
  checkup: Checkup,
  settings: Settings,
  items: Item[],
  env: Record<string, string>,
): Promise<void> {
  const programOf = (spec: CliSpec): string => `${spec.use} ${spec.env.PATH}`;
  const workers = items.some((item) => !item.done) ? [] : [settings.agent];
  const needed = [...workers, ...neededAgents(settings, items)]
    .filter((spec) => 'use' in spec)
    .map(programOf);
  const seen = new Set<string>();
  for (const { spec } of agentsInUse(settings, items)) {
    if ('command' in spec) {
      checkup.pass('agent', `the command ${oneLine(spec.command, 100)} (not run)`);
    } else if (!seen.has(programOf(spec))) {
      seen.add(programOf(spec));
      const missing = missingAgent(spec, env);
      if (!missing) await checkVersion(checkup, spec, env);
      else
        checkup[needed.includes(programOf(spec)) ? 'fail' : 'note']('agent', missing.problem, missing.remedy);
    }
  }
}

async function checkVersion(checkup: Checkup, spec: CliSpec, env: Record<string, string>): Promise<void> {
  const { executable, versionArgs, testedVersion, install } = ADAPTERS[spec.use];
  const { failed, timedOut, all } = await execa(executable, versionArgs, {
    env: { ...env, ...spec.env },
    extendEnv: false,
    stdin: 'ignore',
    all: true,
    reject: false,
    timeout: VERSION_TIMEOUT_MS,
    maxBuffer: 64 * 1024,
  });
  if (failed) {
    const problem = `\`${[executable, ...versionArgs].join(' ')}\` ${timedOut ? 'gave no answer' : 'failed'}`;
    return checkup.fail('agent', problem, `Install it again: ${install}`, all);
  }
  const version = /\d+\.\d+\.\d+/.exec(all)?.[0];
  if (version === testedVersion) return checkup.pass('agent', `${executable} ${version}`);
  checkup.note(
    'agent',
    `${executable} ${version ?? 'of an unknown version'}; supervise was tested with ${testedVersion}`,
    `If its runs go wrong: ${install}@${testedVersion}`,
  );
}
