import type { Result } from '../../base/result.js';
import type { CheckResult, JobSandbox } from '../../checks/check.js';
import type { Unsuccessful } from '../../core/attempts/outcome.js';
import type { Worktree } from '../../git/worktree.js';
import type { WorktreeLease } from './lease.js';
import type { SetupRecord } from './setup-record.js';

/** Gives jobs their worktrees. */
export interface Provisioner {
  /** The worktree with `commit`, its submodules, its copies, its set-up and `keep`, and nothing else. */
  prepare(lease: WorktreeLease, commit: string, options?: PrepareOptions): Promise<ProvisionedWorktree>;
  /** The worktree with the commit's own files and no more, for an agent that only reads. */
  checkOut(lease: WorktreeLease, commit: string): Promise<PreparedWorktree>;
  /** Moves a worktree aside as it is, because it holds work that no ref can. Returns where to. */
  retire(worktree: Worktree): string;
}

export interface PrepareOptions {
  /** Start from nothing: no cache, and no earlier set-up. */
  isFresh?: boolean;
  skipsSetup?: boolean;
}

/** A worktree that is ready, and the containment for what runs in it. */
export interface PreparedWorktree {
  worktree: Worktree;
  sandbox: JobSandbox;
}

export interface ProvisionedWorktree extends PreparedWorktree {
  setup: CheckResult;
  /** What the set-up did here, just now or earlier. */
  record?: SetupRecord;
  /** What it holds from an earlier use: paths under `keep`, and REUSED_SETUP. Empty if it is just like a fresh clone. */
  reused: string[];
}

/** Leaves in the worktree only what would land, so that checks judge the commit and not the folder. */
export type CheckOutWork = (
  options?: PrepareOptions & { withoutWork?: boolean },
) => Promise<Result<PreparedWorktree, Unsuccessful>>;
