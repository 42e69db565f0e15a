import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { prefixesOf } from '../../base/path-globs.js';
import type { JobSandbox } from '../../checks/check.js';
import type { Worktree } from '../../git/worktree.js';
import type { Mount } from '../../process/types.js';
import type { AgentContext } from '../agents/context.js';
import type { Redirect } from '../redirect/redirect.js';
import { canonical } from '../storage/paths.js';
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
      SUPERVISE_PORT: String(context.settings.ports + lease.portOffset),
    },
    mounts: mountsOf(context, worktree, redirect),
    redirect: (line) => redirect.line(line, worktree.path),
    limits: { silenceMs, timeMs: attemptTimeMs, outputBytes, memoryBytes, processes },
    signal: lease.signal,
    log: (text) => lease.log.write(text),
  };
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
  const { repository, paths, planFiles, env } = context;
  // A package that one job installed there would serve all the gates, though no commit asks for it.
  const theirs = [planFiles.checkout, repository.commonDir, env.VIRTUAL_ENV]
    .filter((path) => path !== undefined)
    .filter((path) => !redirect.isInView(canonical(path)));
  const readOnly = [...new Set([...theirs, paths.workers, paths.gates])];
  return [
    ...redirect.mounts(worktree.path),
    ...readOnly.map((path) => ({ path, writable: false })),
    ...[worktree.path, paths.scratch].map((path) => ({ path, writable: true })),
  ];
}
