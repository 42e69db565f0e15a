import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Auditor } from '../../checks/audit/auditor.js';
import { underMission } from '../../config/mission.js';
import { loadSettings } from '../../config/settings.js';
import { isIssuePlan } from '../../core/github/plan-name.js';
import { modeOf } from '../../core/mission/modes.js';
import type { Policy } from '../../core/policy.js';
import { keptFlagsSchema } from '../../core/run/events.js';
import { findCopies, untrackedUnder } from '../../git/copies.js';
import { GreenBranch } from '../../git/green-line.js';
import type { Authorship } from '../../git/preflight.js';
import { recentSubjects } from '../../git/subjects.js';
import { takesVersionFromTags } from '../../git/version-tags.js';
import { billsFor, describeUnenforced } from '../agents/billing.js';
import { openAgentContext } from '../agents/context.js';
import { loopNotesIn } from '../attempts/work/notes.js';
import type { RunContext } from '../context.js';
import { assumeFastForward } from '../green-line/fast-forward.js';
import { JournalWriter } from '../journal/journal.js';
import { Recorder } from '../journal/recorder.js';
import { hasSpecsFolder } from '../plan/specs.js';
import { yieldToGarbageCollection } from '../recovery/garbage-collection.js';
import { noteRepairs, takeRepairNotes } from '../recovery/repair.js';
import { Supervisor } from '../run/supervisor.js';
import { withRedactedNames } from '../secrets/redactor.js';
import { requireDiskSpace } from '../storage/disk.js';
import { canonical } from '../storage/paths.js';
import { beginRun } from './new-run.js';
import { policyFor } from './policy.js';
import { cleanUpPreviousSupervisor, ENDED_ORPHANS } from './previous-supervisor.js';
import type { Project, RunRequest } from './project.js';
import { reconcileLine } from './reconcile.js';
import { repairDamage } from './repair-journal.js';
import type { RunInputs } from './run-inputs.js';
import { saveStrayWork } from './stray-work.js';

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
  await cleanUpPreviousSupervisor(repository, paths);
  mkdirSync(paths.home, { recursive: true, mode: 0o700 });
  requireDiskSpace(paths);
  repository.git.launcher.keepShells(repository.git.env, join(paths.home, 'git-input'));
  yieldToGarbageCollection(repository);
  const copies = await findAllCopies(inputs);
  const [agentContext, greenBranch, subjects] = await Promise.all([
    openAgentContext(inputs, { env, copies, self: options.self }),
    usesTags(inputs).then((tags) => GreenBranch.open(repository, tags)),
    recentSubjects(repository.git, inputs.target.commit),
  ]);
  const { redactor } = agentContext;
  const writer = { git: repository.git, authorship, planPath: planFiles.planPath };
  noteRepairs(paths, await saveStrayWork(inputs, copies));
  const recorder = resumed
    ? new Recorder(resumed, new JournalWriter(paths.journal, journal.wholeBytes), redactor)
    : await beginRun(inputs, writer, redactor);
  // A project with no commit has nothing yet that could pass a gate.
  const fixBaseline = options.fixBaseline || inputs.target.commit === null;
  const bills = billsFor({ root: repository.root, settings, env, copies }, inputs.plan.items);
  const isMetered = bills.some(({ metered }) => metered);
  for (const { agent, metered } of bills) if (metered) agentContext.meteredAgents.add(agent);
  const context: RunContext = {
    ...agentContext,
    recorder,
    planFiles,
    writer,
    subjects,
    auditor: new Auditor(),
    loadSettings() {
      const now = underMission(loadSettings(repository.root, flags, cwd, settings.folder), inputs.mission);
      return { ...now, gates: withRedactedNames(now.gates, redactor) };
    },
    policy: () =>
      policyFor(settings, {
        attended,
        fixBaseline,
        isResetOnly,
        remote,
        hasIssues: isIssuePlan(planFiles.plan),
        isMetered: isMetered || [...recorder.state.hosts.values()].some((host) => host.isMetered),
        usageBefore: recorder.state.run.metered?.usageBefore,
        reporting: bills.map(({ agent, tokens, cost }) => ({ agent, tokens, cost })),
      }),
  };

  if (resumed) recorder.record({ type: 'journal-opened' });
  if (resumed && inputs.mission) recorder.record({ type: 'mission-changed', mission: inputs.mission });
  recorder.record(...planFiles.compare(recorder.state, inputs.plan));
  await reconcileLine(context, greenBranch);
  noteRepairs(paths, await assumeFastForward(repository, paths, recorder.state));
  if (journal.damaged.length > 0) await repairDamage(context, journal.damaged);
  const gateFlags = {
    gate: flags.gate,
    noGates: flags.noGates,
    knownFailures: flags.knownFailures,
    config: flags.config && settings.file,
  };
  recorder.record({
    type: 'supervisor-started',
    pid: process.pid,
    rules: context.policy(),
    gateFlags,
    limitFlags: flags.limits ?? {},
    publishFlags: inputs.publishFlags,
    keptFlags: keptFlagsSchema.parse({
      ...flags,
      target: flags.target ?? recorder.state.run.keptFlags?.target,
    }),
  });

  if (!remote && [...recorder.state.attempts.running.values()].some(({ host }) => host !== undefined))
    recorder.warn('Without --temporal, what remote workers were doing is started again here');
  const unenforced = describeUnenforced(settings, bills);
  if (unenforced) recorder.warn(unenforced);
  for (const note of takeRepairNotes(paths))
    recorder.record({ type: 'notice', level: note === ENDED_ORPHANS ? 'info' : 'warning', text: note });
  if (settings.worktrees && canonical(settings.worktrees) !== paths.workers)
    recorder.warn(
      `Another repository keeps its worktrees in ${settings.worktrees}, so ${paths.workers} is used`,
    );
  for (const warning of inputs.plan.warnings) recorder.warn(warning);
  return new Supervisor(context, greenBranch);
}

/** A tag of ours would be the nearest one, and break a build that takes its version from that. */
async function usesTags({ repository, settings, target }: RunInputs): Promise<boolean> {
  const lines = [settings.setup ?? '', ...settings.gates.map(({ run }) => run)];
  return settings.tags ?? !(await takesVersionFromTags(repository.git, target.commit, lines));
}

/** Specs that were never committed would be missing from every worktree, so they are copied too. */
export async function findAllCopies({
  repository,
  settings,
  mission,
}: Project & Partial<RunInputs>): Promise<Set<string>> {
  const specs = hasSpecsFolder(settings) ? await untrackedUnder(repository, [settings.specs]) : [];
  const notes = modeOf({ mission }).hasOwnNotes
    ? await untrackedUnder(repository, loopNotesIn(settings.folder))
    : [];
  return new Set([...(await findCopies(repository, settings.copy, settings.folder)), ...specs, ...notes]);
}
