import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Auditor } from '../../checks/audit/auditor.js';
import { underMission } from '../../config/mission.js';
import { loadSettings, type Settings } from '../../config/settings.js';
import type { Policy } from '../../core/policy.js';
import { limitFlagsSchema } from '../../core/run/events.js';
import { findCopies, untrackedUnder } from '../../git/copies.js';
import { clearStaleRefLocks, GreenBranch } from '../../git/green-line.js';
import type { Authorship } from '../../git/preflight.js';
import { takesVersionFromTags } from '../../git/version-tags.js';
import { openLauncher } from '../../process/launcher.js';
import type { Launcher } from '../../process/types.js';
import { billsFor } from '../agents/billing.js';
import { LOOP_NOTES } from '../attempts/work/notes.js';
import type { RunContext } from '../context.js';
import { JournalWriter } from '../journal/journal.js';
import { Recorder } from '../journal/recorder.js';
import { hasSpecsFolder } from '../plan/specs.js';
import { Supervisor } from '../run/supervisor.js';
import { secretValues } from '../secrets/find-secrets.js';
import { Redactor, redacting } from '../secrets/redactor.js';
import { requireDiskSpace } from '../storage/disk.js';
import { within } from '../storage/paths.js';
import { POOL_IGNORE } from '../worktrees/leftovers.js';
import { beginRun } from './new-run.js';
import { policyFor } from './policy.js';
import { cleanUpPreviousSupervisor } from './previous-supervisor.js';
import type { Project, RunRequest } from './project.js';
import { reconcileLine } from './reconcile.js';
import { repairDamage, saveWorktrees } from './repair-journal.js';
import type { RunInputs } from './run-inputs.js';

export interface RunOptions {
  authorship: Authorship;
  attended: boolean;
  fixBaseline: boolean;
  isResetOnly: boolean;
  remote: Policy['remote'];
  request: RunRequest;
  /** The command line that starts this program. */
  self: string[];
}

/** Starts or resumes the run. The caller holds the repository's lock. */
export async function openRun(inputs: RunInputs, options: RunOptions): Promise<Supervisor> {
  const { repository, settings, paths, planFiles, resumed, journal } = inputs;
  const { authorship, attended, isResetOnly, remote } = options;
  const { env, flags, cwd } = options.request;
  const orphans = await cleanUpPreviousSupervisor(repository, paths);
  await Promise.all([clearStaleRefLocks(repository), makeFolders(inputs)]);
  requireDiskSpace(paths);
  repository.git.launcher.keepShells(repository.git.env, join(paths.home, 'git-input'));

  const [launcher, copies, greenBranch] = await Promise.all([
    launcherFor(settings, paths.jobs, options.self),
    findAllCopies(inputs),
    usesTags(inputs).then((tags) => GreenBranch.open(repository, tags)),
  ]);
  const sources = { root: repository.root, settings, env, copies };
  const secrets = secretValues(sources);
  const redactor = new Redactor(secrets);
  const writer = { git: repository.git, authorship, planPath: planFiles.planPath };
  const rescued = journal.damaged.length > 0 ? await saveWorktrees(inputs, copies) : [];
  const recorder = resumed
    ? new Recorder(resumed, new JournalWriter(paths.journal, journal.wholeBytes), redactor)
    : await beginRun(inputs, writer, copies, redactor);
  const activity = new Map<number, string>();
  // A project with no commit has nothing yet that could pass a gate.
  const fixBaseline = options.fixBaseline || inputs.target.commit === null;
  const isMetered = billsFor(sources, inputs.plan.items).some(({ metered }) => metered);
  const context: RunContext = {
    repository,
    settings,
    paths,
    env,
    launcher: redacting(launcher, redactor),
    recorder,
    planFiles,
    writer,
    auditor: new Auditor(),
    copies,
    secrets,
    activity,
    loadSettings: () => underMission(loadSettings(repository.root, flags, cwd), inputs.mission),
    policy: () =>
      policyFor(settings, {
        attended,
        fixBaseline,
        isResetOnly,
        remote,
        isMetered: isMetered || [...recorder.state.hosts.values()].some((host) => host.isMetered),
      }),
  };

  if (resumed) recorder.record({ type: 'journal-opened' });
  if (resumed && inputs.mission) recorder.record({ type: 'mission-changed', mission: inputs.mission });
  recorder.record(...planFiles.compare(recorder.state, inputs.plan));
  await reconcileLine(context, greenBranch);
  if (journal.damaged.length > 0) await repairDamage(context, journal.damaged, rescued);
  const gateFlags = { gate: flags.gate, noGates: flags.noGates, config: flags.config && settings.file };
  recorder.record({
    type: 'supervisor-started',
    pid: process.pid,
    rules: context.policy(),
    gateFlags,
    limitFlags: limitFlagsSchema.parse(flags),
    publishFlags: inputs.publishFlags,
  });

  if (!remote && [...recorder.state.attempts.running.values()].some(({ host }) => host !== undefined))
    recorder.warn('Without --temporal, what remote workers were doing is started again here');
  if (orphans > 0) recorder.inform('Ended the processes that the last supervisor left behind');
  for (const warning of inputs.plan.warnings) recorder.warn(warning);
  return new Supervisor(context, greenBranch);
}

/** A tag of ours would be the nearest one, and break a build that takes its version from that. */
async function usesTags({ repository, settings, target }: RunInputs): Promise<boolean> {
  const lines = [settings.setup ?? '', ...settings.gates.map(({ run }) => run)];
  return settings.tags ?? !(await takesVersionFromTags(repository.git, target.commit, lines));
}

export function launcherFor(settings: Settings, directory: string, self: string[]): Promise<Launcher> {
  const { isolation, slots, gates, limits } = settings;
  const heavy = structuredClone(settings.heavy);
  for (const { slot, run } of gates) heavy[slot] = [...(heavy[slot] ?? []), run];
  const slotHoldMs = Math.max(
    ...gates.map(({ timeoutMs }) => timeoutMs),
    gates.length > 0 ? 0 : limits.gateTimeMs,
  );
  return openLauncher({ directory, isolation, slots, heavy, slotHoldMs, graceMs: limits.graceMs, self });
}

/** A folder must exist before it can be mounted. */
export async function makeFolders({ repository, paths }: Project): Promise<void> {
  for (const folder of [paths.home, paths.workers, paths.gates, paths.scratch]) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  }

  const inside = within(repository.root, paths.workers);
  if (inside === undefined || existsSync(join(paths.workers, '.gitignore'))) return;
  const ignored = await repository.git.tryRun(['check-ignore', '--quiet', '--', join(inside, 'worker-1/')]);
  if (ignored.exitCode === 1) writeFileSync(join(paths.workers, '.gitignore'), POOL_IGNORE);
}

/** Specs that were never committed would be missing from every worktree, so they are copied too. */
export async function findAllCopies({
  repository,
  settings,
  mission,
}: Project & Partial<RunInputs>): Promise<Set<string>> {
  const specs = hasSpecsFolder(settings) ? await untrackedUnder(repository, [settings.specs]) : [];
  const notes = mission?.kind === 'loop' ? await untrackedUnder(repository, LOOP_NOTES) : [];
  return new Set([...(await findCopies(repository, settings.copy)), ...specs, ...notes]);
}
