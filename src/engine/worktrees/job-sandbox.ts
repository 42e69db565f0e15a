import { mkdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isUnder, prefixesOf } from '../../base/path-globs.js';
import type { JobSandbox } from '../../checks/check.js';
import { serviceVariables } from '../../config/services.js';
import type { Worktree } from '../../git/worktree.js';
import type { Mount } from '../../process/types.js';
import type { AgentContext } from '../agents/context.js';
import type { Redirect } from '../redirect/redirect.js';
import { canonical } from '../storage/paths.js';
import { foldersIn } from './foreign-pool.js';
import type { WorktreeLease } from './lease.js';
import { statsOf } from './untracked.js';

/** How a process in this worktree is contained. */
export function sandboxFor(
  context: AgentContext,
  lease: WorktreeLease,
  worktree: Worktree,
  redirect: Redirect,
): JobSandbox {
  const { silenceMs, attemptTimeMs, outputBytes, memoryBytes, processes } = context.settings.limits;
  const port = context.settings.ports + lease.portOffset;
  return {
    launcher: {
      ...context.launcher,
      async run(job) {
        const exit = await context.launcher.run(job);
        lease.onSlotWait?.(exit.slotWaitMs);
        return exit;
      },
    },
    label: lease.label,
    ...startingFolder(worktree, context.settings.folder),
    env: {
      ...redirect.environment(worktree.path),
      ...lease.env,
      ...serviceVariables(context.settings.services, port),
      SUPERVISE_PORT: String(port),
      COMPOSE_PROJECT_NAME: composeName(context, worktree),
    },
    mounts: mountsOf(context, worktree, redirect),
    redirect: (line) => redirect.line(line, worktree.path),
    limits: { silenceMs, timeMs: attemptTimeMs, outputBytes, memoryBytes, processes },
    signal: lease.signal,
    log: (text) => lease.log.write(text),
  };
}

/** Compose would name it after the folder, which other worktrees and other repositories' fleets share. */
function composeName({ paths }: AgentContext, { path }: Worktree): string {
  return `supervise-${basename(paths.home)}-${basename(path)}`.toLowerCase().replace(/[^a-z\d_-]+/g, '-');
}

/** A new project's folder is in no commit yet. Where a commit has a file in its place, the job fails to start. */
function startingFolder({ path }: Worktree, folder: string): Pick<JobSandbox, 'cwd' | 'top'> {
  if (folder === '.') return { cwd: path };
  const isBlocked = prefixesOf(folder).some((each) => statsOf(join(path, each))?.isDirectory() === false);
  if (!isBlocked) mkdirSync(join(path, folder), { recursive: true });
  return { cwd: join(path, folder), top: path };
}

/** A job may write to its own worktree, but not to the user's checkout or to another job's worktree. */
function mountsOf(context: AgentContext, worktree: Worktree, redirect: Redirect): Mount[] {
  const { repository, paths, planFiles, settings, env } = context;
  // A package that one job installed there would serve all the gates, though no commit asks for it.
  const theirs = [planFiles.checkout, repository.commonDir, env.VIRTUAL_ENV]
    .filter((path) => path !== undefined)
    .filter((path) => !redirect.isInView(canonical(path)));
  const outside = [...redirect.mounts(worktree.path), ...[...new Set(theirs)].map(readOnly)];
  const [own, pools] = [dirname(worktree.path), [paths.workers, paths.gates]];
  // A hard link cannot cross mounts, so a package manager would copy its store into a worktree that is one.
  const mustLink = settings.setup !== undefined && !outside.some(({ path }) => isUnder(own, canonical(path)));
  const fleet = mustLink
    ? [
        ...pools.filter((pool) => pool !== own),
        ...foldersIn(own).filter((path) => path !== worktree.path),
      ].map(readOnly)
    : [...pools.map(readOnly), { path: worktree.path, writable: true }];
  return [
    ...outside,
    ...(settings.setupShare.length > 0 ? [readOnly(paths.installs)] : []),
    ...fleet,
    { path: paths.scratch, writable: true },
  ];
}

function readOnly(path: string): Mount {
  return { path, writable: false };
}
