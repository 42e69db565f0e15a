import { statSync } from 'node:fs';
import { UserError } from '../../base/user-error.js';
import { underMission } from '../../config/mission.js';
import { choosePublishing, keptPublishFlags } from '../../config/publishing.js';
import { fold } from '../../core/fold.js';
import { isIssuePlan, labelOf } from '../../core/github/plan-name.js';
import type { Mission } from '../../core/mission/events.js';
import { describeSource, isSameMission } from '../../core/mission/mission.js';
import { reachedLimits } from '../../core/run/budget.js';
import { isUnderWay } from '../../core/run/queries.js';
import type { State } from '../../core/state.js';
import { findTarget } from '../../git/preflight.js';
import { type Branch, readBranches } from '../../git/refs.js';
import type { Repository } from '../../git/repository.js';
import { findPlan } from '../../plan/find.js';
import { namesSamePlan, splitTag, withTag } from '../../plan/tag.js';
import { readJournal } from '../journal/journal.js';
import { PlanFiles } from '../plan/plan-files.js';
import type { PlanSource } from '../plan/source.js';
import { choosePullRequestBranch } from '../publish/pr-branch.js';
import { canonical, within } from '../storage/paths.js';
import type { Project, RunRequest } from './project.js';
import { projectPath } from './project.js';
import type { RunInputs } from './run-inputs.js';

/** `reopens` takes up even a run that was achieved. */
export async function inspectRun(
  project: Project,
  request: Pick<RunRequest, 'isNew' | 'mission' | 'flags'>,
  reopens = false,
): Promise<RunInputs> {
  const { repository, paths } = project;
  const { isNew, mission: wanted } = request;
  const journal = readJournal(paths.journal);
  const previous = fold(journal.events);
  const resumed = !isNew && (reopens || isUnderWay(previous)) ? previous : undefined;

  if (resumed && wanted) requireSameMission(resumed, wanted);
  const mission = wanted ?? resumed?.mission;
  const publishFlags = keptPublishFlags(request.flags, resumed?.run.publishFlags);
  const settings = {
    ...underMission(project.settings, mission),
    ...choosePublishing(publishFlags, project.settings),
  };
  const plan = mission ? '' : settings.plan && planName(repository, settings.plan);
  const pullRequestBranch = settings.pr
    ? await choosePullRequestBranch({ ...project, settings }, resumed, isNew)
    : undefined;
  if (resumed)
    requireSameRun(resumed, settings.target === pullRequestBranch?.base ? undefined : settings.target, plan);
  const target = pullRequestBranch ?? (await findTarget(repository, resumed?.target.name ?? settings.target));
  const name = resumed
    ? withTag(resumed.plan.path, resumed.plan.tag)
    : (plan ?? planName(repository, findPlan(projectPath(project))));
  const planFiles = new PlanFiles(
    repository,
    name,
    settings.signs,
    await issuesOf({ ...project, settings }, name),
  );
  const branch: Branch | undefined =
    (await readBranches(repository, [target.name])).get(target.name) ?? pullRequestBranch;
  const inputs: RunInputs = {
    ...project,
    settings: {
      ...settings,
      pullRequest: pullRequestBranch && { base: pullRequestBranch.base, fork: pullRequestBranch.fork },
    },
    publishFlags,
    pullRequestBranch,
    mission,
    journal,
    resumed,
    target,
    planFiles,
    plan: await planFiles.read(branch, resumed),
  };
  return !isNew && isOnlyToPublish(inputs, previous) ? inspectRun(project, request, true) : inputs;
}

/** Undefined for a plan file, whose run loads nothing of GitHub's. */
async function issuesOf(project: Project, name: string): Promise<PlanSource | undefined> {
  const label = labelOf(name);
  if (label === undefined) return undefined;
  const { IssueSource } = await import('../github/issue-source.js');
  return new IssueSource(project, label);
}

/** Whether only publishing is left. The achieved run is then resumed, since a new run would archive its report. */
function isOnlyToPublish(inputs: RunInputs, last: State | undefined): boolean {
  const { settings, resumed, mission, target, planFiles, plan, pullRequestBranch } = inputs;
  if (settings.push === undefined || resumed || mission || pullRequestBranch?.pendingStep) return false;
  if (last?.run.ended?.state !== 'achieved' || !planFiles.isPlanOf(last)) return false;
  // A run that has waited for reviews until its limit could work on none of them.
  if (settings.pr && reachedLimits(last).length > 0) return false;
  const isUnchanged = last.target.name === target.name && last.line.commit === target.commit;
  return isUnchanged && plan.items.every((item) => item.done || item.skipped !== undefined);
}

function requireSameMission(run: State, wanted: Mission): void {
  if (run.mission && isSameMission(run.mission, wanted)) return;
  throw new UserError(
    `an unfinished run works on ${describeSource(run)}`,
    `${wanted.kind === 'task' ? 'Give it the task with supervise add TEXT, carry' : 'Carry'} on with it by running supervise, or leave it behind with --new.`,
  );
}

function requireSameRun(run: State, target: string | undefined, plan: string | undefined): void {
  if ((target ?? run.target.name) === run.target.name && namesSamePlan(plan ?? run.plan.path, run.plan))
    return;
  throw new UserError(
    `an unfinished run takes ${describeSource(run)} to ${run.target.name}, and a run keeps its plan and target`,
    'Name those to carry on with it, or leave it behind with --new.',
  );
}

/** From the repository's top, or absolute for a plan that is kept elsewhere. */
function planName({ root }: Repository, name: string): string {
  if (isIssuePlan(name)) return name;
  const { path, tag } = splitTag(name);
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UserError(`the plan ${path} is a folder`, 'Name the file that holds the checklist.');
  }
  const real = canonical(path);
  return withTag(within(root, real) ?? real, tag);
}
