import { join } from 'node:path';
import { requireAgent } from '../../agents/probe.js';
import { checkPrompts } from '../../agents/prompts/check.js';
import { UserError } from '../../base/user-error.js';
import { requireGates, requireWorkers } from '../../config/settings.js';
import { requireAuditRules } from '../../core/attempts/findings.js';
import { type Authorship, readAuthorship } from '../../git/preflight.js';
import { neededAgents } from '../agents/choose-agent.js';
import { criticsOf } from '../gauntlet/critics.js';
import { requirePublishing } from '../publish/preflight.js';
import type { RunRequest } from './project.js';
import type { RunInputs } from './run-inputs.js';

/** Throws unless a run could start. */
export async function requireReadiness(
  inputs: RunInputs,
  { env, flags, isDryRun }: RunRequest,
): Promise<Authorship> {
  const { repository, settings, plan } = inputs;
  const isJudged = inputs.mission?.kind === 'goal' && !settings.goal;
  if (isJudged && !settings.roles.reviewer) {
    throw new UserError(
      'nothing could tell that the goal is met: the reviewer is off',
      'Give a command with --until, or name an agent under roles.reviewer.',
    );
  }
  requireGates(settings, flags);
  requireWorkers(settings);
  for (const { id, allow, done } of plan.items)
    if (!done) requireAuditRules(allow, `${inputs.planFiles.plan}: the item ${id}`);
  checkPrompts(join(repository.root, settings.prompts));
  await requirePublishing(inputs, isDryRun);
  if (isDryRun) return readAuthorship(repository);
  for (const agent of neededAgents(settings, plan.items)) requireAgent(agent, env);
  if (inputs.mission) requireAgent(settings.agent, env);
  if (inputs.mission?.kind === 'gauntlet') {
    const { jury, confirming } = criticsOf(settings, inputs.mission);
    for (const critic of [...jury, ...confirming]) requireAgent(critic, env);
  }
  return readAuthorship(repository);
}
