import { join } from 'node:path';
import { requireAgent } from '../../agents/probe.js';
import { checkPrompts } from '../../agents/prompts/worker.js';
import { UserError } from '../../base/user-error.js';
import { requireGates, requireWorkers } from '../../config/settings.js';
import { requireAuditRules } from '../../core/attempts/findings.js';
import { type Authorship, readAuthorship } from '../../git/preflight.js';
import { neededAgents } from '../agents/choose-agent.js';
import { criticsOf } from '../gauntlet/critics.js';
import { requirePublishing } from '../publish/preflight.js';
import type { RunRequest } from './project.js';
import type { Survey } from './run-inputs.js';

/** Throws unless a run could start. */
export async function requireReadiness(
  found: Survey,
  { env, flags, isDryRun }: RunRequest,
): Promise<Authorship> {
  const { repository, settings, plan } = found;
  const isJudged = found.mission?.kind === 'goal' && !settings.goal;
  if (isJudged && !settings.roles.reviewer) {
    throw new UserError(
      'nothing could tell that the goal is met: the reviewer is off',
      'Give a command with --until, or name an agent under roles.reviewer.',
    );
  }
  requireGates(settings, flags);
  requireWorkers(settings);
  for (const { id, allow, done } of plan.items)
    if (!done) requireAuditRules(allow, `${found.records.plan}: the item ${id}`);
  checkPrompts(join(repository.root, settings.prompts));
  await requirePublishing(found, isDryRun);
  if (isDryRun) return readAuthorship(repository);
  for (const agent of neededAgents(settings, plan.items)) requireAgent(agent, env);
  if (found.mission) requireAgent(settings.agent, env);
  if (found.mission?.kind === 'gauntlet') {
    const { jury, confirming } = criticsOf(settings, found.mission);
    for (const critic of [...jury, ...confirming]) requireAgent(critic, env);
  }
  return readAuthorship(repository);
}
