import { plural, shellQuote } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import { reread } from '../../config/mission.js';
import { fold } from '../../core/fold.js';
import { describeSource } from '../../core/mission/mission.js';
import { publishFlagsSchema } from '../../core/run/events.js';
import { isUnderWay } from '../../core/run/queries.js';
import { liveRestarter } from '../../engine/control/liveness.js';
import { LockHeldError, lockHolder } from '../../engine/control/lock.js';
import { readState } from '../../engine/control/queries.js';
import { readFromStart } from '../../engine/journal/journal.js';
import { inspectRun } from '../../engine/startup/inspect.js';
import { repairIfDamaged } from '../../engine/startup/previous-supervisor.js';
import {
  openProject,
  type Project,
  projectPath,
  type RunRequest,
  requireSoundRepository,
} from '../../engine/startup/project.js';
import { isSetUpAsProject } from '../../engine/startup/project-folder.js';
import { requireReadiness } from '../../engine/startup/readiness.js';
import type { RunInputs } from '../../engine/startup/run-inputs.js';
import type { Authorship } from '../../git/preflight.js';
import { requireTemporal } from '../../remote/load-transport.js';
import { limitFlagsAmong, type RunFlags } from './flags.js';
import { describeFlags, rememberedFlags } from './remembered-flags.js';

/** A run that has passed the start-up checks. */
export interface PreparedRun {
  flags: RunFlags;
  request: RunRequest;
  project: Project;
  inputs: RunInputs;
  authorship: Authorship;
  hasNothingToDo: boolean;
}

export function requestOf(flags: RunFlags, cwd: string, env: Record<string, string>): RunRequest {
  const { workers, plan, target, agent, agentCommand, gate, config, temporal, repo } = flags;
  return {
    cwd,
    env,
    flags: {
      workers,
      plan,
      target,
      agent,
      agentCommand,
      gate,
      config,
      temporal,
      repo,
      noGates: flags.gates === false,
      knownFailures: flags.knownFailures,
      hold: flags.hold,
      limits: limitFlagsAmong(flags),
      ...publishFlagsSchema.parse(flags),
    },
    folder: flags.folder,
    isNew: flags.new === true,
    isDryRun: flags.dryRun,
    mission: flags.mission,
  };
}

/** Throws unless a run could start. It changes nothing, except to repair what a crash left. */
export async function prepare(
  flags: RunFlags,
  cwd: string,
  env: Record<string, string>,
): Promise<PreparedRun> {
  const request = requestOf(flags, cwd, env);
  const project = await openProject(request);
  const { git } = project.repository;
  git.launcher.keepShells(git.env);
  try {
    return await checkProject(flags, request, project);
  } finally {
    await git.launcher.close();
  }
}

async function checkProject(flags: RunFlags, request: RunRequest, project: Project): Promise<PreparedRun> {
  await requireSoundRepository(project.repository);
  const restarter = liveRestarter(project.paths);
  const holder = lockHolder(project.paths.store) ?? (restarter?.pid === process.ppid ? undefined : restarter);
  if (holder && !flags.dryRun) throw new LockHeldError(holder);
  if (!flags.dryRun) await repairIfDamaged(project.repository, project.paths);

  const folder = folderOfUnfinishedRun(project, request);
  if (folder !== project.settings.folder) return prepare({ ...flags, folder }, request.cwd, request.env);
  const inputs = await inspectRun(project, request);
  if (inputs.resumed?.mission && !flags.mission) {
    if (flags.plan)
      throw new UserError(
        `an unfinished run works on ${describeSource(inputs.resumed)}`,
        'Leave it behind with --new.',
      );
    const mission = reread(inputs.resumed.mission, project.repository.root);
    // Resumed without being named, it keeps even the limit that ended it.
    const limits = flags.forgetFlags ? {} : inputs.resumed.run.limitFlags;
    return prepare({ ...limits, ...flags, mission }, request.cwd, request.env);
  }
  const kept = inputs.resumed ? rememberedFlags(inputs.resumed, flags) : {};
  if (Object.keys(kept).length > 0)
    return prepare({ ...flags, ...kept, remembered: describeFlags(kept) }, request.cwd, request.env);
  await refuseRedoOnOtherBranch(inputs, flags);
  const authorship = await requireReadiness(inputs, request);
  if (inputs.settings.temporal && !flags.dryRun) requireTemporal();
  return { flags, request, project, inputs, authorship, hasNothingToDo: hasNothingToDo(inputs) };
}

/** A run keeps its folder, from wherever it is resumed. Only another project's own folder is taken to mean otherwise. */
function folderOfUnfinishedRun(project: Project, { isNew }: RunRequest): string {
  const { folder } = project.settings;
  if (isNew || (readFromStart(project.paths.journal, 'folder') ?? '.') === folder) return folder;
  const state = readState(project.paths);
  if (!state || !isUnderWay(state)) return folder;
  if (folder === '.' || !isSetUpAsProject(projectPath(project))) return state.run.folder;
  throw new UserError(
    `an unfinished run works on ${state.run.folder === '.' ? "the repository's top" : state.run.folder}, and a repository has one run at a time`,
    'Carry on with it from there, or leave it behind with --new.',
  );
}

function hasNothingToDo(inputs: RunInputs): boolean {
  const { resumed, mission, plan } = inputs;
  if (resumed || mission || plan.items.some((item) => !item.done && item.skipped === undefined)) return false;
  if (mayNeedPublishing(inputs)) return false;
  return !inputs.settings.goal || isGoalKnownToHold(inputs);
}

/** True unless there is surely nothing to push. Only a run can ask the remote whether it has all of the target. */
function mayNeedPublishing({ settings, pullRequestBranch: branch }: RunInputs): boolean {
  return branch
    ? branch.commit !== branch.fork || branch.pendingStep === 'merge-base-branch'
    : settings.push !== undefined;
}

/** Avoids a new run that would only check the goal again, and archive the finished run's report. */
function isGoalKnownToHold({ journal, settings, target }: RunInputs): boolean {
  const last = fold(journal.events);
  return (
    last?.run.ended?.state === 'achieved' &&
    last.policy.until === settings.goal?.until &&
    last.line.commit === target.commit
  );
}

/** A plan that was finished with `--target` looks open without the flag, until that branch is merged. */
async function refuseRedoOnOtherBranch(
  { journal, resumed, mission, target, plan, planFiles, repository, settings }: RunInputs,
  flags: RunFlags,
): Promise<void> {
  if (resumed || mission || flags.new || settings.target !== undefined || settings.pr) return;
  const last = fold(journal.events);
  if (
    !last?.run.keptFlags?.target ||
    last.target.name === target.name ||
    !planFiles.isPlanOf(last) ||
    last.policy.push?.pr
  )
    return;
  const redone = plan.items.filter(({ id, done }) => !done && last.plan.items.get(id)?.landed);
  const other = last.target.name;
  if (redone.length === 0 || !(await repository.git.isAncestor(last.line.commit, `refs/heads/${other}`)))
    return;
  if (target.commit !== null && (await repository.git.isAncestor(last.line.commit, target.commit))) return;
  throw new UserError(
    `${plural(redone.length, 'open item')} of this plan landed on ${other} in the last run, and would be done again on ${target.name}`,
    `Merge ${other} first, or go on there with --target ${shellQuote(other)}. To do them again here: --target ${shellQuote(target.name)}`,
  );
}
