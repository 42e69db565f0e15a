import { messageOf, UserError } from '../../base/user-error.js';
import { isIssuePlan } from '../../core/github/plan-name.js';
import { isTargetCurrent } from '../../core/green-line/queries.js';
import type { Amendments } from '../../core/plan/amendments.js';
import { editByUser, revisionSummary } from '../../core/plan/revision.js';
import { watchIndex } from '../../git/follow.js';
import type { RunContext } from '../context.js';
import { isDiskFull } from '../storage/disk.js';
import type { BranchObserver } from './branches.js';

const WRITE_BACK_TRIES = 5;

/** Keeps the run and the user's plan in step: reads their edits, and writes back what has landed. */
export class PlanSync {
  /** The user's plan and signs may lack something that has landed. */
  isWriteBackDue = true;
  private problem: string | undefined;

  constructor(
    private readonly context: RunContext,
    private readonly branches: BranchObserver,
  ) {}

  get isReadable(): boolean {
    return this.problem === undefined;
  }

  /** A plan that does not read keeps the last good one in force. */
  async read(whose = 'your edit of the plan: you'): Promise<void> {
    const { recorder, planFiles } = this.context;
    try {
      const events = planFiles.compare(
        recorder.state,
        await planFiles.read(this.branches.target, recorder.state),
      );
      const edit = events.map((event) => revisionSummary(editByUser(recorder.state, event))).join('');
      if (this.problem !== undefined) recorder.inform(`${planFiles.plan} can be read again`);
      const editor = isIssuePlan(planFiles.plan) ? 'the changes on GitHub: they' : whose;
      if (edit !== '') recorder.inform(`Following ${editor} ${edit}`);
      recorder.record(...events);
      this.problem = undefined;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      if (error.problem !== this.problem) recorder.warn(`Keeping the last good plan: ${error.problem}`);
      this.problem = error.problem;
    }
  }

  /** Only while the target holds the work: after the user's `git reset`, a tick would mark work that is gone. */
  async writeBack(amendments: Amendments, tries = WRITE_BACK_TRIES): Promise<void> {
    const { recorder, planFiles } = this.context;
    const hasCheckoutChanged = planFiles.checkout === undefined ? undefined : watchIndex(planFiles.checkout);
    if (!(await this.branches.awaitStillFiles())) return;
    if (!isTargetCurrent(recorder.state)) {
      this.isWriteBackDue = true;
      return;
    }
    // Read the plan first, so that the user's latest rewording wins over the fleet's.
    if (recorder.state.plan.changes.size > 0) await this.read();
    try {
      this.isWriteBackDue = !(await planFiles.writeBack(this.branches.target?.commit, amendments, {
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
    await this.read();
  }
}
