import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ResultsReader } from '../../checks/results/reader.js';
import type { Settings } from '../../config/settings.js';
import type { Availability } from '../../core/agents/availability.js';
import type { PassTimes } from '../../core/gates/usual-time.js';
import type { State } from '../../core/state.js';
import type { Repository } from '../../git/repository.js';
import { openLauncher } from '../../process/launcher.js';
import type { Launcher } from '../../process/types.js';
import { recordJobsFolder } from '../control/caller.js';
import type { Recorder } from '../journal/recorder.js';
import type { PlanFiles } from '../plan/plan-files.js';
import { secretValues } from '../secrets/find-secrets.js';
import { Redactor, redacting, withRedactedNames } from '../secrets/redactor.js';
import type { Project } from '../startup/project.js';
import { type Paths, within } from '../storage/paths.js';
import { POOL_IGNORE } from '../worktrees/leftovers.js';
import type { NoteDelivery } from './note-delivery.js';

/** All that it takes to run an agent in a worktree, with or without a run. */
export interface AgentContext {
  repository: Repository;
  settings: Settings;
  paths: Paths;
  /** What agents and checks inherit. */
  env: Record<string, string>;
  launcher: Launcher;
  /** There is no state outside a run. */
  recorder: Pick<Recorder, 'record' | 'warn'> & {
    readonly state?: Availability & { gates?: PassTimes; run?: State['run'] };
  };
  planFiles: Pick<PlanFiles, 'checkout'>;
  /** Untracked files that every worktree gets a copy of, and no commit holds. */
  copies: Set<string>;
  /** From `secretValues`. The launcher and the recorder redact them. */
  secrets: string[];
  redactor: Redactor;
  /** The names of the agents that are known to be billed by the token. */
  meteredAgents: Set<string>;
  /** The warnings about agents that have been given. Each is given once. */
  agentWarnings: Set<string>;
  resultsReader: ResultsReader;
  /** The last thing that each running attempt did. It changes too often to be journalled. */
  activity: Map<number, string>;
  /** By attempt, while its worker runs. */
  noteDeliveries: Map<number, NoteDelivery>;
}

export interface ContextOptions extends Pick<AgentContext, 'env' | 'copies'> {
  /** The command line that starts this program. */
  self: string[];
}

/**
 * The caller must hold the repository's lock. It adds the recorder itself, since a run's recorder needs the redactor.
 */
export async function openAgentContext(
  project: Project,
  { env, copies, self }: ContextOptions,
): Promise<Omit<AgentContext, 'recorder'>> {
  const { repository, settings, paths } = project;
  await makeFolders(project);
  recordJobsFolder(paths);
  const secrets = secretValues({ root: repository.root, settings, env, copies });
  const redactor = new Redactor(secrets);
  settings.gates = withRedactedNames(settings.gates, redactor);
  const launcher = redacting(await launcherFor(settings, paths.jobs, self), redactor);
  return {
    repository,
    settings,
    paths,
    env,
    copies,
    secrets,
    redactor,
    launcher,
    meteredAgents: new Set(),
    agentWarnings: new Set(),
    resultsReader: new ResultsReader(),
    planFiles: { checkout: undefined },
    activity: new Map(),
    noteDeliveries: new Map(),
  };
}

function launcherFor(settings: Settings, directory: string, self: string[]): Promise<Launcher> {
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
async function makeFolders({ repository, paths }: Project): Promise<void> {
  for (const folder of [paths.home, paths.workers, paths.gates, paths.scratch]) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  }

  const inside = within(repository.root, paths.workers);
  if (inside === undefined || existsSync(join(paths.workers, '.gitignore'))) return;
  const ignored = await repository.git.tryRun(['check-ignore', '--quiet', '--', join(inside, 'worker-1/')]);
  if (ignored.exitCode === 1) writeFileSync(join(paths.workers, '.gitignore'), POOL_IGNORE);
}
