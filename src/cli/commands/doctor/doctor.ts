import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { checkPrompts } from '../../../agents/prompts/check.js';
import { oneLine, plural } from '../../../base/text.js';
import { NoPlanError } from '../../../base/user-error.js';
import { requireGates } from '../../../config/settings.js';
import { nameOfMission } from '../../../core/mission/mission.js';
import type { Item } from '../../../core/plan/item.js';
import { billsFor, describeUnenforced } from '../../../engine/agents/billing.js';
import { neededAgents } from '../../../engine/agents/choose-agent.js';
import type { AgentContext } from '../../../engine/agents/context.js';
import { hasSupervisor } from '../../../engine/control/liveness.js';
import { specFiles } from '../../../engine/plan/specs.js';
import { hasVisibleDamage } from '../../../engine/recovery/repair.js';
import { type SecretSources, secretsAmong, secretValues } from '../../../engine/secrets/find-secrets.js';
import { Redactor } from '../../../engine/secrets/redactor.js';
import { inspectRun } from '../../../engine/startup/inspect.js';
import { findAllCopies } from '../../../engine/startup/open-run.js';
import { outsideARun } from '../../../engine/startup/outside-a-run.js';
import { limitsInForce } from '../../../engine/startup/policy.js';
import {
  openProject,
  type Project,
  type RunRequest,
  requireSoundRepository,
} from '../../../engine/startup/project.js';
import { findTarget, readAuthorship } from '../../../git/preflight.js';
import { openRepository, type Repository } from '../../../git/repository.js';
import { inheritedEnvironment } from '../../../process/environment.js';
import { EXIT } from '../../exit-codes.js';
import { describeBills, describeIsolation, describeLimits } from '../../run/banner.js';
import type { RunFlags } from '../../run/flags.js';
import { requestOf } from '../../run/prepare.js';
import { SELF } from '../../self.js';
import { interruptible } from '../../terminal/signals.js';
import { checkAgents } from './agents.js';
import { Checkup } from './checkup.js';
import { checkCommitHook } from './commit-hook.js';
import { checkDisk } from './disk.js';
import { checkPublishing } from './publishing.js';
import { tryWorktree } from './try-worktree.js';

/** Checks all that a run needs, and goes on past a fault wherever it can. Returns the exit code. */
export async function doctor({ live = false, ...flags }: RunFlags & { live?: boolean }): Promise<number> {
  const request = requestOf(flags, process.cwd(), inheritedEnvironment());
  const { cwd, env } = request;
  let redactor = new Redactor(secretsAmong(env));
  const checkup = new Checkup((text) => redactor.data(text));

  const repository = await checkup.try('git', () => openRepository(cwd, env));
  if (repository) await checkup.try('git', () => checkGit(checkup, repository));
  const project = repository && (await checkup.try('settings', () => openProject(request)));
  if (project && !hasSupervisor(project.paths) && hasVisibleDamage(project.repository, project.paths))
    checkup.fail(
      'git',
      "a crash or a power cut has damaged the fleet's part of the repository",
      'Run supervise, which repairs it.',
    );
  else if (project) {
    const { settings } = project;
    const sources = { root: project.repository.root, settings, env, copies: await findAllCopies(project) };
    redactor = new Redactor(secretValues(sources));
    await checkProject(checkup, project, request, { sources, live });
  }
  console.log(`\n${verdictOf(checkup)}`);
  return checkup.faults === 0 ? 0 : EXIT.cannotStart;
}

function verdictOf({ faults, warnings }: Checkup): string {
  if (faults > 0) return `${plural(faults, 'fault')} to mend.`;
  return warnings.length > 0
    ? `A run would start, but ${oneLine(warnings.join('; '), 600)}.`
    : 'Ready. Start the fleet with: supervise';
}

async function checkGit(checkup: Checkup, repository: Repository): Promise<void> {
  await requireSoundRepository(repository);
  const { author } = await readAuthorship(repository);
  checkup.pass('git', `${await repository.git.run(['version'])}, committing as ${author}`);
}

async function checkProject(
  checkup: Checkup,
  project: Project,
  request: RunRequest,
  { sources, live }: { sources: SecretSources; live: boolean },
): Promise<void> {
  const { repository, settings } = project;
  await checkup.try('settings', () => {
    checkPrompts(join(repository.root, settings.prompts));
    checkup.pass(
      'settings',
      existsSync(settings.file) ? relative(request.cwd, settings.file) : 'the defaults',
    );
  });
  const target = await checkup.try('target', () =>
    findTarget(repository, settings.pr ? undefined : settings.target),
  );
  if (target) await checkPublishing(checkup, project, target.name);
  const items = (target && (await checkup.try('plan', () => checkPlan(checkup, project)))) ?? [];
  await checkCommitHook(checkup, project, items, request.env);
  const agents = await checkAgents(checkup, settings, items, request.env);

  const bills = billsFor(sources, items);
  for (const line of describeBills(bills.filter(({ agent }) => agents.some(({ name }) => name === agent))))
    checkup.pass('billing', line);
  const isMetered = bills.some(({ metered }) => metered);
  checkup.pass(
    'limits',
    describeLimits({ limits: limitsInForce(settings, isMetered), reporting: bills }, items.length),
  );
  const unenforced = describeUnenforced(settings, bills);
  if (unenforced) checkup.warn('limits', unenforced, 'Give that agent its `prices` in supervise.yaml.');

  await checkup.try('gates', () => requireGates(settings, request.flags));
  await checkup.try('worktree', () =>
    withAgentContext(checkup, project, request.env, sources, async (context, signal) => {
      const { isolation } = context.launcher;
      if (isolation.level === 'namespace') checkup.pass('isolation', describeIsolation(isolation));
      else
        checkup.note('isolation', describeIsolation(isolation), 'A container is the safest place for a run.');
      await checkup.try('disk', () => checkDisk(checkup, project.paths));
      if (target?.commit)
        await tryWorktree(checkup, context, { commit: target.commit, agents, live }, signal);
      else
        for (const label of ['gates', ...(live ? ['live'] : [])])
          checkup.note(label, 'not tried, as there is no commit to try them on');
    }),
  );
}

async function checkPlan(checkup: Checkup, project: Project): Promise<Item[]> {
  const { settings } = project;
  try {
    // After an earlier fault, skip the pull request's checks, so that a fault in gh is not reported twice.
    const flags = checkup.faults > 0 ? { pr: false } : {};
    const { plan, planFiles, target, mission } = await inspectRun(project, { isNew: false, flags });
    neededAgents(settings, plan.items);
    const open = plan.items.filter((item) => !item.done && item.skipped === undefined);
    const work = mission
      ? `an unfinished run works on ${nameOfMission(mission)}`
      : `${planFiles.plan}: ${plural(open.length, 'open item')}`;
    checkup.pass('plan', `${work}, to land on ${target.name}`);
    for (const warning of plan.warnings) checkup.note('plan', warning);
    return plan.items;
  } catch (error) {
    const canPlan = settings.roles.scheduler && (await specFiles(project)).length > 0;
    if (!(error instanceof NoPlanError && canPlan)) throw error;
    checkup.note('plan', `none yet: a run has the scheduler write one from ${settings.specs}`);
    return [];
  }
}

function withAgentContext(
  checkup: Checkup,
  project: Project,
  env: Record<string, string>,
  sources: SecretSources,
  use: (context: AgentContext, signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const recorder = { record: () => {}, warn: (text: string) => checkup.note('worktree', text) };
  const options = { env, self: SELF, copies: new Set(sources.copies), recorder };
  return interruptible((signal) => outsideARun(project, options, (context) => use(context, signal)));
}
