import type { CheckResult, JobSandbox } from '../../checks/check.js';
import type { Outcome } from '../../core/attempts/outcome.js';
import type { Worktree } from '../../git/worktree.js';
import type { SetupRecord } from './setup-record.js';

/** A worktree that is ready, and the containment for what runs in it. */
export interface PreparedWorktree {
  worktree: Worktree;
  sandbox: JobSandbox;
}

/** Leaves in the worktree only what would land, so that checks judge the commit and not the folder. It fails with an outcome. */
export type CheckOutWork = (options?: PrepareOptions) => Promise<PreparedWorktree | Outcome>;

export interface Prepared {
  worktree: Worktree;
  sandbox: JobSandbox;
  setup: CheckResult;
  /** What the set-up did here, just now or earlier. */
  record?: SetupRecord;
  /** What it holds from an earlier use: paths under `keep`, and REUSED_SETUP. Empty if it is just like a fresh clone. */
  reused: string[];
}

export interface PrepareOptions {
  /** Start from nothing: no cache, and no earlier set-up. */
  isFresh?: boolean;
  /** For an agent that only reads. */
  skipsSetup?: boolean;
}
