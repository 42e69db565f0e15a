import pLimit from 'p-limit';
import { messageOf } from '../../base/user-error.js';
import type { Landing } from '../../core/green-line/events.js';
import { isTargetCurrent, mustJoinBeforeLanding, nextTargetCommit } from '../../core/green-line/queries.js';
import { type Amendments, landedAmendments } from '../../core/plan/amendments.js';
import { catchUpCheckout } from '../../git/follow.js';
import type { GreenBranch } from '../../git/green-line.js';
import { despitePruning } from '../../git/pruning.js';
import { syncObjects } from '../../git/sync-objects.js';
import type { RunContext } from '../context.js';
import { despiteStaleLocks } from '../recovery/locks.js';
import { BranchObserver, USERS_GIT_WAIT_MS } from './branches.js';
import { fastForward } from './fast-forward.js';
import { joinRemote, joinTarget } from './join.js';
import { PlanSync } from './plan-sync.js';

/** The only code that moves the green branch and the target. Runs one operation at a time, and rereads both branches first. */
export class GreenLineWriter {
  private readonly mutex = pLimit(1);
  private readonly branches: BranchObserver;
  private readonly plan: PlanSync;
  /** Others' edits to the plan reach the user's version only when the target follows. */
  private isPlanReadDue: boolean;

  constructor(
    private readonly context: RunContext,
    private readonly greenBranch: GreenBranch,
  ) {
    this.branches = new BranchObserver(context, greenBranch);
    this.plan = new PlanSync(context, this.branches);
    this.isPlanReadDue = context.recorder.state.remote.accepted !== undefined;
  }

  get isIdle(): boolean {
    return this.mutex.activeCount + this.mutex.pendingCount === 0;
  }

  /** Notices what others did to the two branches, and lets the target catch up. */
  syncBranches(): Promise<void> {
    return this.mutex(async () => {
      await this.branches.observe();
      await this.updateTarget();
    });
  }

  land(landing: Landing): Promise<void> {
    return this.mutex(async () => {
      const { recorder } = this.context;
      const { state } = recorder;
      // The green line must not get ahead of the journal that is on disk.
      await Promise.all([this.branches.observe(), recorder.synced()]);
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
      this.plan.isWriteBackDue = true;
      await this.updateTarget();
    });
  }

  join(commit: string): Promise<void> {
    return this.mutex(async () => {
      const result = await despitePruning(() => joinTarget(this.context, commit));
      if (result.type === 'target-joined') await this.moveToJoin(result.point.commit);
      this.context.recorder.record(result);
      await this.plan.read();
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
      await this.plan.read();
      if (!this.plan.isReadable) return;
      // Tick the plan again: it may have been saved from an old editor buffer, or been unreadable when the ticks were due.
      this.plan.isWriteBackDue = true;
      await this.updateTarget();
    });
  }

  /** Runs `read` between operations, so that it never sees the user's checkout halfway through a fast-forward. */
  runExclusively(read: () => Promise<void>): Promise<void> {
    return this.mutex(() => this.branches.awaitStillFiles().then(read));
  }

  /** The user's git syncs nothing, and from here on the green line depends on their commits. */
  private async moveToJoin(commit: string): Promise<void> {
    const { repository, recorder } = this.context;
    await Promise.all([syncObjects(repository, recorder.state.line.commit, commit), recorder.synced()]);
    await despiteStaleLocks(repository, () => this.greenBranch.moveTo(commit));
  }

  private async updateTarget(): Promise<void> {
    const { recorder } = this.context;
    const { state } = recorder;
    const to = nextTargetCommit(state);
    if (to === undefined && !(isTargetCurrent(state) && this.plan.isWriteBackDue)) return;

    const amendments = landedAmendments(state);
    if (to !== undefined) {
      const { commit: from } = state.target;
      const { checkout } = this.context.planFiles;
      const reason = await this.follow(from, to, amendments);
      if (reason !== undefined) return this.noteHold({ from, checkout }, to, reason);
      this.branches.target = { commit: to, checkout };
      if (this.isPlanReadDue) await this.plan.read('the edit of the plan on the remote: it');
      this.isPlanReadDue = false;
      recorder.record({ type: 'target-followed', commit: to });
      if (checkout === undefined && from !== null) await this.catchUpSwitch(from, to);
    }
    await this.plan.writeBack(amendments);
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
        const busy = await this.branches.waitForUser(checkout, isHeld ? 0 : USERS_GIT_WAIT_MS);
        if (busy) return `${busy.command} is running, as process ${busy.pid}`;
        if (checkout !== undefined) return undefined;
        await this.branches.observe();
        return planFiles.checkout && 'it has just been checked out';
      },
    );
  }

  /** No lock keeps a `git switch` from starting just as a branch that nobody has checked out is moved. */
  private async catchUpSwitch(from: string, to: string): Promise<void> {
    const { repository, recorder } = this.context;
    await this.branches.waitForUser(undefined, USERS_GIT_WAIT_MS);
    await this.branches.observe();
    const checkout = this.branches.target?.commit === to ? this.branches.target.checkout : undefined;
    if (checkout === undefined) return;
    await catchUpCheckout(repository, checkout, from, to).catch((error) =>
      recorder.warn(
        `${checkout} switched branches as the target moved. See its git status: ${messageOf(error)}`,
      ),
    );
  }

  /** Records why the target could not follow, unless the user has just committed or switched: then it is tried anew. */
  private async noteHold(
    seen: { from: string | null; checkout: string | undefined },
    commit: string,
    reason: string,
  ): Promise<void> {
    const { recorder, planFiles } = this.context;
    await this.branches.observe();
    const { commit: now, held } = recorder.state.target;
    if (
      now === seen.from &&
      planFiles.checkout === seen.checkout &&
      (held?.commit !== commit || held.reason !== reason)
    )
      recorder.record({ type: 'target-held', commit, reason });
  }
}
