import { basename, dirname } from 'node:path';
import pLimit from 'p-limit';
import { messageOf, UserError } from '../../base/user-error.js';
import { isIssuePlan } from '../../core/github/plan-name.js';
import type { Landing, Relation } from '../../core/green-line/events.js';
import { isTargetCurrent, mustJoinBeforeLanding, nextTargetCommit } from '../../core/green-line/queries.js';
import { type Amendments, landedAmendments } from '../../core/plan/amendments.js';
import { editByUser, revisionSummary } from '../../core/plan/revision.js';
import { catchUpCheckout, watchIndex } from '../../git/follow.js';
import type { GreenBranch } from '../../git/green-line.js';
import { despitePruning } from '../../git/pruning.js';
import { type Branch, GREEN_BRANCH, readBranches, saveAside } from '../../git/refs.js';
import { syncObjects } from '../../git/sync-objects.js';
import type { RunContext } from '../context.js';
import { awaitUsersGit, type LiveGit } from '../recovery/live-git.js';
import { despiteStaleLocks } from '../recovery/locks.js';
import { isDiskFull } from '../storage/disk.js';
import { parseWorktreeName } from '../worktrees/lease.js';
import { fastForward } from './fast-forward.js';
import { joinRemote, joinTarget } from './join.js';

/** Landings wait meanwhile. After this they go on, and the target is held. */
const USERS_GIT_WAIT_MS = 20_000;
const WRITE_BACK_TRIES = 5;

/** The only code that moves the green branch and the target. Runs one operation at a time, and rereads both branches first. */
export class GreenLineWriter {
  private readonly mutex = pLimit(1);
  private target: Branch | undefined;
  /** The user's plan and signs may lack something that has landed. */
  private isWriteBackDue = true;
  /** Others' edits to the plan reach the user's version only when the target follows. */
  private isPlanReadDue: boolean;
  private areFilesBusy = false;
  private planProblem: string | undefined;

  constructor(
    private readonly context: RunContext,
    private readonly greenBranch: GreenBranch,
  ) {
    this.isPlanReadDue = context.recorder.state.remote.accepted !== undefined;
  }

  get isIdle(): boolean {
    return this.mutex.activeCount + this.mutex.pendingCount === 0;
  }

  /** Notices what others did to the two branches, and lets the target catch up. */
  syncBranches(): Promise<void> {
    return this.mutex(async () => {
      await this.observe();
      await this.updateTarget();
    });
  }

  land(landing: Landing): Promise<void> {
    return this.mutex(async () => {
      const { recorder } = this.context;
      const { state } = recorder;
      // The green line must not get ahead of the journal that is on disk.
      await Promise.all([this.observe(), recorder.synced()]);
      if (mustJoinBeforeLanding(state)) {
        recorder.record({ type: 'line-unmoved' });
        return;
      }
      const { commit } = landing.point;
      const spentRefs = landing.items.flatMap(
        ({ item }) => state.plan.items.get(item)?.attempts.at(-1)?.work?.ref ?? [],
      );
      const tag =
        commit === state.line.commit
          ? undefined
          : await despiteStaleLocks(this.context.repository, () => this.greenBranch.land(commit, spentRefs));
      recorder.record({ type: 'landed', landing, tag });
      this.isWriteBackDue = true;
      await this.updateTarget();
    });
  }

  join(commit: string): Promise<void> {
    return this.mutex(async () => {
      const result = await despitePruning(() => joinTarget(this.context, commit));
      if (result.type === 'target-joined') await this.moveToJoin(result.point.commit);
      this.context.recorder.record(result);
      await this.readPlan();
    });
  }

  joinRemote(commit: string): Promise<void> {
    return this.mutex(async () => {
      const result = await despitePruning(() => joinRemote(this.context, commit));
      if (result.type === 'remote-joined' && result.point) {
        await this.moveToJoin(result.point.commit);
        this.isPlanReadDue = true;
      }
      this.context.recorder.record(result);
    });
  }

  /** Takes up a change to the user's plan, which may have come with a commit or a change of branch. */
  notePlanEdit(): Promise<void> {
    return this.runExclusively(async () => {
      await this.readPlan();
      if (this.planProblem !== undefined) return;
      // Tick the plan again: it may have been saved from an old editor buffer, or been unreadable when the ticks were due.
      this.isWriteBackDue = true;
      await this.updateTarget();
    });
  }

  /** Runs `read` between operations, so that it never sees the user's checkout halfway through a fast-forward. */
  runExclusively(read: () => Promise<void>): Promise<void> {
    return this.mutex(() => this.awaitStillFiles().then(read));
  }

  /** The user's git syncs nothing, and from here on the green line depends on their commits. */
  private async moveToJoin(commit: string): Promise<void> {
    const { repository, recorder } = this.context;
    await Promise.all([syncObjects(repository, recorder.state.line.commit, commit), recorder.synced()]);
    await despiteStaleLocks(repository, () => this.greenBranch.moveTo(commit));
  }

  /** A plan that does not read keeps the last good one in force. */
  private async readPlan(whose = 'your edit of the plan: you'): Promise<void> {
    const { recorder, planFiles } = this.context;
    try {
      const events = planFiles.compare(recorder.state, await planFiles.read(this.target, recorder.state));
      const edit = events.map((event) => revisionSummary(editByUser(recorder.state, event))).join('');
      if (this.planProblem !== undefined) recorder.inform(`${planFiles.plan} can be read again`);
      const editor = isIssuePlan(planFiles.plan) ? 'the changes on GitHub: they' : whose;
      if (edit !== '') recorder.inform(`Following ${editor} ${edit}`);
      recorder.record(...events);
      this.planProblem = undefined;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      if (error.problem !== this.planProblem) recorder.warn(`Keeping the last good plan: ${error.problem}`);
      this.planProblem = error.problem;
    }
  }

  private async observe(): Promise<void> {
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

  private async updateTarget(): Promise<void> {
    const { recorder } = this.context;
    const { state } = recorder;
    const to = nextTargetCommit(state);
    if (to === undefined && !(isTargetCurrent(state) && this.isWriteBackDue)) return;

    const amendments = landedAmendments(state);
    if (to !== undefined) {
      const { commit: from } = state.target;
      const { checkout } = this.context.planFiles;
      const reason = await this.follow(from, to, amendments);
      if (reason !== undefined) return this.noteHold({ from, checkout }, to, reason);
      this.target = { commit: to, checkout };
      if (this.isPlanReadDue) await this.readPlan('the edit of the plan on the remote: it');
      this.isPlanReadDue = false;
      recorder.record({ type: 'target-followed', commit: to });
      if (checkout === undefined && from !== null) await this.catchUpSwitch(from, to);
    }
    await this.writeBack(amendments);
  }

  /** Moves the target once none of the user's git commands is halfway. On failure it returns the reason. */
  private async follow(from: string | null, to: string, amendments: Amendments): Promise<string | undefined> {
    const { repository, recorder, planFiles, paths } = this.context;
    const { name: branch, held } = recorder.state.target;
    const { checkout } = planFiles;
    const isHeld = held !== undefined;
    return fastForward(
      repository,
      paths,
      { branch, from, to, checkout, editors: planFiles.editors(amendments), isHeld },
      async () => {
        const busy = await this.waitForUser(checkout, isHeld ? 0 : USERS_GIT_WAIT_MS);
        if (busy) return `${busy.command} is running, as process ${busy.pid}`;
        if (checkout !== undefined) return undefined;
        await this.observe();
        return planFiles.checkout && 'it has just been checked out';
      },
    );
  }

  /** No lock keeps a `git switch` from starting just as a branch that nobody has checked out is moved. */
  private async catchUpSwitch(from: string, to: string): Promise<void> {
    const { repository, recorder } = this.context;
    await this.waitForUser(undefined, USERS_GIT_WAIT_MS);
    await this.observe();
    const checkout = this.target?.commit === to ? this.target.checkout : undefined;
    if (checkout === undefined) return;
    await catchUpCheckout(repository, checkout, from, to).catch((error) =>
      recorder.warn(
        `${checkout} switched branches as the target moved. See its git status: ${messageOf(error)}`,
      ),
    );
  }

  /** Halfway through `git switch`, the files are another branch's and HEAD is not. False if that is still so. */
  private async awaitStillFiles(): Promise<boolean> {
    const waitMs = this.areFilesBusy ? 0 : USERS_GIT_WAIT_MS;
    const { checkout } = this.context.planFiles;
    this.areFilesBusy =
      checkout !== undefined && (await this.waitForUser(checkout, waitMs, 'commit')) !== undefined;
    await this.observe();
    return !this.areFilesBusy;
  }

  private waitForUser(
    checkout: string | undefined,
    waitMs: number,
    except?: string,
  ): Promise<LiveGit | undefined> {
    const { repository, recorder } = this.context;
    const deadline = performance.now() + waitMs;
    const isPatient = (): boolean =>
      performance.now() < deadline && recorder.state.run.ending?.state !== 'stopped';
    return awaitUsersGit(repository, checkout, isPatient, except);
  }

  /** Records why the target could not follow, unless the user has just committed or switched: then it is tried anew. */
  private async noteHold(
    seen: { from: string | null; checkout: string | undefined },
    commit: string,
    reason: string,
  ): Promise<void> {
    const { recorder, planFiles } = this.context;
    await this.observe();
    const { commit: now, held } = recorder.state.target;
    if (
      now === seen.from &&
      planFiles.checkout === seen.checkout &&
      (held?.commit !== commit || held.reason !== reason)
    )
      recorder.record({ type: 'target-held', commit, reason });
  }

  /** Only while the target holds the work: after the user's `git reset`, a tick would mark work that is gone. */
  private async writeBack(amendments: Amendments, tries = WRITE_BACK_TRIES): Promise<void> {
    const { recorder, planFiles } = this.context;
    const hasCheckoutChanged = planFiles.checkout === undefined ? undefined : watchIndex(planFiles.checkout);
    if (!(await this.awaitStillFiles())) return;
    if (!isTargetCurrent(recorder.state)) {
      this.isWriteBackDue = true;
      return;
    }
    // Read the plan first, so that the user's latest rewording wins over the fleet's.
    if (recorder.state.plan.changes.size > 0) await this.readPlan();
    try {
      this.isWriteBackDue = !(await planFiles.writeBack(this.target?.commit, amendments, {
        env: this.context.env,
        warn: (text) => recorder.warn(text),
        hasCheckoutChanged,
      }));
    } catch (error) {
      if (isDiskFull(error)) throw error;
      this.isWriteBackDue = false;
      recorder.warn(`${planFiles.plan} could not be ticked: ${messageOf(error)}`);
      return;
    }
    if (this.isWriteBackDue && tries > 1 && hasCheckoutChanged?.())
      return this.writeBack(amendments, tries - 1);
    if (this.isWriteBackDue || amendments.changes.length === 0) return;
    recorder.record({ type: 'records-written', changes: amendments.changes.map(({ id }) => id) });
    await this.readPlan();
  }

  private isFleetWorktree(checkout: string | undefined): boolean {
    const { workers, gates } = this.context.paths;
    if (checkout === undefined) return false;
    return (
      [workers, gates].includes(dirname(checkout)) && parseWorktreeName(basename(checkout)) !== undefined
    );
  }
}
