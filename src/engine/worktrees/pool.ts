import { existsSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { unlockTree } from '../../base/remove-tree.js';
import { oneLine } from '../../base/text.js';
import { messageOf } from '../../base/user-error.js';
import type { CheckResult, JobSandbox } from '../../checks/check.js';
import { REUSED_SETUP } from '../../core/gates/fresh-check.js';
import { GitError } from '../../git/git.js';
import { rereadRefs } from '../../git/job-refs.js';
import { linkedWorktrees } from '../../git/repository.js';
import { Worktree } from '../../git/worktree.js';
import type { AgentContext } from '../agents/context.js';
import { Installs } from '../installs/installs.js';
import { Redirect } from '../redirect/redirect.js';
import { withOwnVirtualenv } from '../redirect/virtualenv.js';
import { isDiskFull } from '../storage/disk.js';
import { clean } from './clean.js';
import { sandboxFor } from './job-sandbox.js';
import type { WorktreeLease } from './lease.js';
import { PASSED, provideSetup } from './provide-setup.js';
import type { PreparedWorktree, PrepareOptions, ProvisionedWorktree, Provisioner } from './provisioner.js';
import { emptyWorktree, rescueWork } from './rescue.js';
import { Keep, sweep } from './untracked.js';
import { Warming } from './warming.js';

const KEEP_NOTHING = new Keep([]);

/** One worktree for each worker and each gate slot, made on first use and reset for each later one. */
export class Pool implements Provisioner {
  private readonly worktrees = new Map<string, Worktree>();
  private readonly warming = new Warming();
  /** By path: the commit that a worktree was set up for ahead of time, until it is next reset. */
  private readonly unused = new Map<string, string>();
  private redirect: Promise<Redirect> | undefined;
  private readonly installs: Installs;

  constructor(private readonly context: AgentContext) {
    this.installs = new Installs(context);
  }

  async prepare(
    lease: WorktreeLease,
    commit: string,
    options: PrepareOptions = {},
  ): Promise<ProvisionedWorktree> {
    await this.warming.wait(lease.path, lease.signal);
    return this.provision(lease, commit, options);
  }

  private async provision(
    lease: WorktreeLease,
    commit: string,
    options: PrepareOptions,
  ): Promise<ProvisionedWorktree> {
    const { context, installs } = this;
    const isUnused = this.unused.get(lease.path) === commit;
    await this.reclaim(lease);
    if (options.isFresh) await this.remove(lease.path);
    const cleaned = await this.reset(lease.path, commit, async (worktree, untracked) => {
      const inSubmodules = await checkOutSubmodules(worktree);
      if (inSubmodules instanceof GitError) return { worktree, error: inSubmodules };
      const { keepsCopies } = lease;
      return clean(context, {
        worktree,
        commit,
        keepsCopies,
        isUnused,
        untracked: [...untracked, ...inSubmodules],
      });
    });
    const { worktree } = cleaned;
    const sandbox = await this.sandboxFor(lease, worktree);
    if ('error' in cleaned) return { worktree, sandbox, setup: submoduleFailure(cleaned.error), reused: [] };

    const { record, kept } = cleaned;
    const line = context.settings.setup;
    if (line === undefined || record || options.skipsSetup)
      return { worktree, sandbox, setup: PASSED, record, reused: record ? [REUSED_SETUP, ...kept] : kept };
    const job = {
      ...options,
      line,
      sandbox,
      installs,
      redirect: await this.openRedirect(),
      keepsCopies: lease.keepsCopies,
    };
    const { result: setup, record: made, isCopy } = await provideSetup(context, cleaned, job);
    const reused = isCopy ? [REUSED_SETUP, ...kept] : kept;
    return { worktree, sandbox: await this.sandboxFor(lease, worktree), setup, record: made, reused };
  }

  async checkOut(lease: WorktreeLease, commit: string): Promise<PreparedWorktree> {
    await this.warming.wait(lease.path, lease.signal);
    await this.reclaim(lease);
    const worktree = await this.resetWithoutSetup(lease.path, commit);
    return { worktree, sandbox: await this.sandboxFor(lease, worktree) };
  }

  /** Saves what a worktree holds that is on no ref, and empties one whose files a power cut may have damaged. */
  private async reclaim({ path, keepsCopies }: WorktreeLease): Promise<void> {
    const { repository, recorder, copies, settings } = this.context;
    const worktree = this.worktrees.get(path) ?? Worktree.find(repository, path);
    if (!worktree?.isIntact()) return;
    try {
      const warning = worktree.marks.lastWork()?.isSaved === false && (await rescueWork(worktree, copies));
      if (warning) recorder.warn(warning);
      if (worktree.marks.isSuspect)
        await emptyWorktree(worktree, keepsCopies ? { copies, folder: settings.folder } : undefined);
    } catch (error) {
      if (!isOfTheFiles(error)) throw error;
      this.replace(worktree, error);
    }
  }

  private resetWithoutSetup(path: string, commit: string): Promise<Worktree> {
    return this.reset(path, commit, async (worktree, paths) => {
      await sweep({ root: path, paths }, KEEP_NOTHING, () => false);
      return worktree;
    });
  }

  /** How a process in this worktree is contained. It depends on what the worktree holds now. */
  private async sandboxFor(lease: WorktreeLease, worktree: Worktree): Promise<JobSandbox> {
    return withOwnVirtualenv(sandboxFor(this.context, lease, worktree, await this.openRedirect()));
  }

  /** The untracked paths in the user's checkout that the environment or the settings name. */
  async toolsFromCheckout(): Promise<string[]> {
    return (await this.openRedirect()).checkouts.flatMap(({ named }) => named);
  }

  /** Lets the agents that are at work see that the green line, and perhaps the target, has moved to `commit`. */
  async updateRefs(commit: string): Promise<void> {
    const { repository, paths } = this.context;
    const refs = await rereadRefs(repository, commit);
    for (const { path, jobRepository } of this.worktrees.values())
      if (dirname(path) === paths.workers) jobRepository.updateRefs(refs);
  }

  /** Makes a worktree that is about to be needed, unless it exists. */
  warm(path: string, commit: string, signal: AbortSignal): Promise<void> {
    return this.warming.add(
      path,
      signal,
      async () => existsSync(path) || this.resetWithoutSetup(path, commit),
    );
  }

  /** Sets up a worktree that is about to be needed. */
  warmSetup(lease: WorktreeLease, commit: string): Promise<void> {
    return this.warming.add(lease.path, lease.signal, async (signal) => {
      await this.provision({ ...lease, signal }, commit, {});
      this.unused.set(lease.path, commit);
    });
  }

  retire(worktree: Worktree): string {
    const path = `${worktree.path}.kept-${Date.now()}`;
    this.worktrees.delete(worktree.path);
    renameSync(worktree.path, path);
    if (worktree.isOnRecord())
      writeFileSync(join(worktree.gitDir, 'gitdir'), `${join(path, '.git')}\n`, { flush: true });
    return path;
  }

  /** Deletes a worktree that holds no unsaved work, and git's record of it. */
  async remove(path: string): Promise<void> {
    const { repository } = this.context;
    this.worktrees.delete(path);
    await sweep({ root: dirname(path), paths: [basename(path)] }, KEEP_NOTHING, () => false).catch((error) =>
      // What is left, such as a file of root's from a container, is moved aside when the path is next used.
      this.context.recorder.warn(`${path} could not be removed: ${messageOf(error)}`),
    );
    await repository.worktreeLock(async () => {
      for (const linked of linkedWorktrees(repository))
        if (linked.path === path) rmSync(linked.gitDir, { recursive: true, force: true });
    });
  }

  /** Checks out `commit` and lets `finish` deal with the untracked paths. A worktree that resists is replaced. */
  private async reset<Value>(
    path: string,
    commit: string,
    finish: (worktree: Worktree, untracked: string[]) => Promise<Value>,
  ): Promise<Value> {
    const { repository } = this.context;
    this.unused.delete(path);
    const use = async (worktree: Worktree): Promise<Value> => {
      this.worktrees.set(path, worktree);
      return finish(worktree, await worktree.checkOut(commit));
    };
    const existing = this.worktrees.get(path) ?? Worktree.find(repository, path);
    if (existing?.isIntact()) {
      try {
        return await use(existing).catch((error: unknown) => {
          // A job may have left read-only folders anywhere, and looking everywhere is too slow to do each time.
          if (isDiskFull(error) || !unlockTree(path)) throw error;
          return use(existing);
        });
      } catch (error) {
        if (!isOfTheFiles(error)) throw error;
        this.replace(existing, error);
      }
    }
    return use(await Worktree.create(repository, path, commit));
  }

  private replace(worktree: Worktree, error: unknown): void {
    const cause = oneLine(messageOf(error), 200);
    this.context.recorder.warn(
      `A worktree could not be reset, and was moved to ${this.retire(worktree)} (${cause})`,
    );
  }

  private openRedirect(): Promise<Redirect> {
    this.redirect ??= Redirect.open(this.context);
    return this.redirect;
  }
}

function isOfTheFiles(error: unknown): boolean {
  return (error instanceof GitError || (error instanceof Error && 'syscall' in error)) && !isDiskFull(error);
}

async function checkOutSubmodules(worktree: Worktree): Promise<string[] | GitError> {
  try {
    return await worktree.checkOutSubmodules();
  } catch (error) {
    if (!(error instanceof GitError) || isDiskFull(error)) throw error;
    return error;
  }
}

function submoduleFailure({ stderr }: GitError): CheckResult {
  const failure = {
    reason: 'the submodules could not be checked out',
    evidence: stderr,
    remedy:
      'Give your own checkout their commits, and a run takes them from there: git submodule update --init --recursive',
  };
  return { verdict: 'failed', failure, slotWaitMs: 0 };
}
