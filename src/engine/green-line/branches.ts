import { basename, dirname } from 'node:path';
import { UserError } from '../../base/user-error.js';
import type { Relation } from '../../core/green-line/events.js';
import type { GreenBranch } from '../../git/green-line.js';
import { type Branch, GREEN_BRANCH, readBranches, saveAside } from '../../git/refs.js';
import type { RunContext } from '../context.js';
import { awaitUsersGit, type LiveGit } from '../recovery/live-git.js';
import { parseWorktreeName } from '../worktrees/lease.js';

/** Landings wait meanwhile. After this they go on, and the target is held. */
export const USERS_GIT_WAIT_MS = 20_000;

/** Notices what others do to the green branch, the target and its checkout. */
export class BranchObserver {
  /** As it was last read or moved. */
  target: Branch | undefined;
  private areFilesBusy = false;

  constructor(
    private readonly context: RunContext,
    private readonly greenBranch: GreenBranch,
  ) {}

  async observe(): Promise<void> {
    const { repository, recorder, planFiles } = this.context;
    const { target } = recorder.state;
    const branches = await readBranches(repository, [target.name, GREEN_BRANCH]);
    this.target = branches.get(target.name);
    // An agent may have checked out the target in its worktree. That is not the user's checkout: its next reset detaches it.
    if (this.target && this.isFleetWorktree(this.target.checkout)) this.target.checkout = undefined;
    planFiles.checkout = this.target ? this.target.checkout : repository.root;
    await this.restoreGreenBranch(branches.get(GREEN_BRANCH));

    const commit = this.target?.commit ?? null;
    if (commit === target.commit) return;
    recorder.record({ type: 'target-moved', commit, relation: await this.relationOf(commit) });
  }

  /** Halfway through `git switch`, the files are another branch's and HEAD is not. False if that is still so. */
  async awaitStillFiles(): Promise<boolean> {
    const waitMs = this.areFilesBusy ? 0 : USERS_GIT_WAIT_MS;
    const { checkout } = this.context.planFiles;
    this.areFilesBusy =
      checkout !== undefined && (await this.waitForUser(checkout, waitMs, 'commit')) !== undefined;
    await this.observe();
    return !this.areFilesBusy;
  }

  waitForUser(checkout: string | undefined, waitMs: number, except?: string): Promise<LiveGit | undefined> {
    const { repository, recorder } = this.context;
    const deadline = performance.now() + waitMs;
    const isPatient = (): boolean =>
      performance.now() < deadline && recorder.state.run.ending?.state !== 'stopped';
    return awaitUsersGit(repository, checkout, isPatient, except);
  }

  /** Puts the green branch back if anything else moved it, since those commits were not gated. */
  private async restoreGreenBranch(green: Branch | undefined): Promise<void> {
    const { repository, recorder } = this.context;
    const { line } = recorder.state;
    const { base } = recorder.state.run;
    if (green?.checkout && !this.isFleetWorktree(green.checkout)) {
      throw new UserError(
        `${GREEN_BRANCH} was checked out in ${green.checkout}, and cannot move while it is`,
        'Switch that checkout to another branch, or detach it, then run the same command.',
      );
    }
    if (green ? green.commit === line.commit : line.commit === base) return;
    const kept = green
      ? `; what it pointed at is kept as ${await saveAside(repository, 'green', green.commit)}`
      : '';
    await this.greenBranch.moveTo(line.commit);
    recorder.warn(`Something else moved ${GREEN_BRANCH}. It is put back${kept}`);
  }

  private async relationOf(commit: string | null): Promise<Relation> {
    const { git } = this.context.repository;
    const { target, line } = this.context.recorder.state;
    if (target.accepted !== null && (commit === null || !(await git.isAncestor(target.accepted, commit)))) {
      return 'rewritten';
    }
    return commit === null || (await git.isAncestor(commit, line.commit)) ? 'on-line' : 'ahead';
  }

  private isFleetWorktree(checkout: string | undefined): boolean {
    const { workers, gates } = this.context.paths;
    if (checkout === undefined) return false;
    return (
      [workers, gates].includes(dirname(checkout)) && parseWorktreeName(basename(checkout)) !== undefined
    );
  }
}
