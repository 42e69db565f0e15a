import { join } from 'node:path';
import type { Flags } from '../../config/flags.js';
import { loadSettings, type Settings } from '../../config/settings.js';
import type { Mission } from '../../core/mission/events.js';
import { requireNoMergeInProgress, requireRecentGit } from '../../git/preflight.js';
import { openRepository, type Repository } from '../../git/repository.js';
import { type Paths, pathsFor } from '../storage/paths.js';
import { isForeignPool } from '../worktrees/foreign-pool.js';
import { findProjectFolder } from './project-folder.js';

export interface RunRequest {
  cwd: string;
  env: Record<string, string>;
  flags: Flags;
  /** The project's folder, where a run has settled it. Default: the one that `cwd` means. */
  folder?: string;
  isNew: boolean;
  /** It launches nothing, so it needs no agent installed. */
  isDryRun?: boolean;
  mission?: Mission;
}

/** A repository and its settings. */
export interface Project {
  repository: Repository;
  settings: Settings;
  paths: Paths;
}

export async function openProject({ cwd, env, flags, folder }: Omit<RunRequest, 'isNew'>): Promise<Project> {
  const repository = await openRepository(cwd, env);
  const settings = loadSettings(
    repository.root,
    flags,
    cwd,
    folder ?? findProjectFolder(repository.root, cwd, flags),
  );
  const paths = pathsFor(repository.commonDir, env, settings.worktrees);
  // A copy of a repository has the original's settings too.
  const isTaken = settings.worktrees !== undefined && isForeignPool(repository, paths.workers);
  return { repository, settings, paths: isTaken ? pathsFor(repository.commonDir, env) : paths };
}

export async function requireSoundRepository(repository: Repository): Promise<void> {
  await requireRecentGit(repository.git);
  requireNoMergeInProgress(repository);
}

/** The absolute path of the project in the user's checkout. */
export function projectPath({ repository, settings }: Pick<Project, 'repository' | 'settings'>): string {
  return join(repository.root, settings.folder);
}
