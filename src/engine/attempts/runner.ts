import { workerPrompt } from '../../agents/prompts/worker.js';
import { ok, type Result } from '../../base/result.js';
import { oneLine } from '../../base/text.js';
import type { Assignment } from '../../core/attempts/assignment.js';
import type { AttemptResult } from '../../core/attempts/conclude.js';
import type { Claim } from '../../core/attempts/events.js';
import { judgeCrash } from '../../core/attempts/judge.js';
import { type Failure, failureIn, type Outcome, type Unsuccessful } from '../../core/attempts/outcome.js';
import type { Attempt } from '../../core/attempts/state.js';
import type { Submission } from '../../core/owner/events.js';
import { despitePruning } from '../../git/pruning.js';
import { Worktree } from '../../git/worktree.js';
import { askAgent } from '../agents/ask-agent.js';
import { agentFor, unknownAgent } from '../agents/choose-agent.js';
import { judgeExit } from '../agents/judge-exit.js';
import type { AttemptContext } from '../context.js';
import { LogFile } from '../storage/log-file.js';
import { attemptLog } from '../storage/paths.js';
import { locateWorktree, type WorktreeLease } from '../worktrees/lease.js';
import type { PreparedWorktree, PrepareOptions, Provisioner } from '../worktrees/provisioner.js';
import { AttemptWorktree } from './attempt-worktree.js';
import { carryWork } from './carry-work.js';
import { checkAttempt } from './checks.js';
import { promptFactsFor } from './prompt-facts.js';
import { saveWork } from './work/save-work.js';

type AgentStep = (prepared: PreparedWorktree) => Promise<Result<Claim, Unsuccessful>>;

/** One attempt, from a clean worktree to checked work on a ref. */
export class AttemptRunner {
  private readonly lease: WorktreeLease;
  private readonly worktree: AttemptWorktree;
  private slotWaitMs = 0;

  constructor(
    private readonly context: AttemptContext,
    private readonly provisioner: Provisioner,
    private readonly attempt: Attempt,
    /** Asked again at each step, so that an edit of the plan or the signs counts from the next. */
    private readonly assignment: () => Assignment,
    signal: AbortSignal,
  ) {
    const { paths, settings } = context;
    const { item, keepsCopies } = assignment();
    this.lease = {
      label: `worker ${attempt.worker}`,
      ...locateWorktree(paths, { kind: 'worker', number: attempt.worker }),
      log: new LogFile(attemptLog(paths, attempt.id), settings.limits.logBytes),
      signal,
      keepsCopies,
      onSlotWait: (waitedMs) => {
        this.slotWaitMs += waitedMs;
      },
      env: {
        SUPERVISE_ITEM: item.id,
        SUPERVISE_ITEM_TITLE: item.title.replaceAll('\0', '').slice(0, 10_000),
        SUPERVISE_ATTEMPT: String(attempt.number),
        SUPERVISE_WORKER: String(attempt.worker),
      },
    };
    this.worktree = new AttemptWorktree(context, provisioner, attempt, this.lease);
  }

  /** `agentStep` takes the place of the worker agent. */
  work(agentStep?: AgentStep): Promise<AttemptResult> {
    return this.report(this.perform(agentStep));
  }

  /** The user's resolution, or their own work, faces the checks as an agent's does. It may change nothing. */
  checkUsersWork({ work, summary, wording }: Omit<Submission, 'base'>): Promise<AttemptResult> {
    const attempt = this.attempt.id;
    const claim: Claim = { answer: { outcome: 'no-change' }, message: '' };
    this.context.recorder.record(
      { type: 'agent-finished', attempt, claim },
      { type: 'work-saved', attempt, work, summary, wording },
    );
    return this.report(this.check(claim));
  }

  /** Takes up an attempt whose runner died: saves its work, and checks it if the agent had finished. */
  recover(): Promise<AttemptResult> {
    return this.report(this.salvage());
  }

  async report(work: Promise<Outcome>): Promise<AttemptResult> {
    try {
      const outcome = this.worktree.explain(await work.finally(() => this.worktree.stopServices()));
      const failure = failureIn(outcome);
      if (failure) this.lease.log.line(`Ended: ${oneLine(failure.reason, 1000)}`);
      return { outcome, slotWaitMs: this.slotWaitMs };
    } finally {
      this.lease.log.close();
      this.context.activity.delete(this.attempt.id);
    }
  }

  private async perform(agentStep: AgentStep | undefined): Promise<Outcome> {
    const { context, attempt } = this;
    const { item, carry, finished, isFresh, ref } = this.assignment();
    const refusal = unknownAgent(context.settings, item);
    if (refusal) return { kind: 'blocked', reason: refusal.problem, after: [] };
    const prepared = await this.prepare(attempt.base, { isFresh });
    if (!prepared.ok) return prepared.error;
    const { worktree } = prepared.value;
    const carried =
      carry !== undefined && (await despitePruning(() => carryWork(worktree, attempt.base, carry)));
    await worktree.marks.noteUnsaved({ ref, base: attempt.base });
    context.recorder.record({ type: 'agent-started', attempt: attempt.id, worktree: worktree.path });

    const earlier = carried || carry === undefined ? finished : undefined;
    if (earlier) this.lease.log.line('The work is finished, and waited for its reviewer');
    const claim = earlier
      ? ok({ ...earlier.claim, fault: undefined })
      : await (agentStep ? agentStep(prepared.value) : this.runWorker(prepared.value, carried));
    if (claim.ok)
      context.recorder.record({ type: 'agent-finished', attempt: attempt.id, claim: claim.value });
    await this.worktree.stopServices();
    const unsaved = await this.save(worktree, earlier);
    if (!claim.ok) return claim.error;
    return unsaved ? { kind: 'failed', ...unsaved } : this.check(claim.value);
  }

  private async salvage(): Promise<Outcome> {
    const { context, attempt } = this;
    if (attempt.worktree !== undefined && attempt.summary === undefined) {
      const { ref } = this.assignment();
      const found = Worktree.find(context.repository, attempt.worktree);
      const last = found?.marks.lastWork();
      // If the journal has lost events, a later attempt may have used the worktree since.
      const worktree = !last || (last.ref === ref && !last.isSaved) ? found : undefined;
      if (!worktree || worktree.marks.isSuspect) return this.salvageRemains(ref, worktree);
      const unsaved = await this.save(worktree);
      if (unsaved) return { kind: 'failed', ...unsaved };
    }
    return attempt.claim && attempt.summary !== undefined ? this.check(attempt.claim) : judgeCrash(attempt);
  }

  /** What is left may not be all that the agent wrote, so it is carried to the next attempt and never lands as it is. */
  private async salvageRemains(ref: string, worktree: Worktree | undefined): Promise<Outcome> {
    const { context, attempt } = this;
    const commit = await context.repository.git.commitOf(ref);
    if (commit !== undefined) {
      const work = { commit, ref };
      context.recorder.record({
        type: 'work-saved',
        attempt: attempt.id,
        work,
        summary: '',
        isPartial: true,
      });
    } else if (worktree) await this.save(worktree);
    else return { kind: 'interrupted', reason: 'the supervisor died, and the worktree is gone' };
    return judgeCrash(attempt);
  }

  private prepare(commit: string, options?: PrepareOptions): Promise<Result<PreparedWorktree, Unsuccessful>> {
    return this.worktree.prepare(commit, { ...options, isFix: this.assignment().isFix === true });
  }

  private async runWorker(
    prepared: PreparedWorktree,
    carried: boolean,
  ): Promise<Result<Claim, Unsuccessful>> {
    const { context, attempt } = this;
    const assignment = this.assignment();
    const known = assignment.briefing.replies.length;
    const facts = {
      ...promptFactsFor(context, assignment, prepared.worktree),
      attempt: attempt.number,
      carried,
    };
    const reply = await askAgent(context, {
      ...prepared,
      role: 'worker',
      spec: agentFor(context.settings, assignment.item, assignment.hasFailed),
      prompt: (overrides, hiddenPaths) => workerPrompt({ ...facts, hiddenPaths }, overrides),
      attempt: attempt.id,
      laterNotes: () =>
        this.assignment()
          .briefing.replies.slice(known)
          .map(({ answer }) => answer),
    });
    return judgeExit(attempt, reply, reply.evidence);
  }

  private save(worktree: Worktree, finished?: Assignment['finished']): Promise<Failure | undefined> {
    return saveWork(
      this.context,
      this.provisioner,
      { attempt: this.attempt, assignment: { ...this.assignment(), finished } },
      worktree,
    );
  }

  private check(claim: Claim): Promise<Outcome> {
    const { context, attempt } = this;
    return checkAttempt(context, { attempt, assignment: this.assignment(), claim }, (options) =>
      this.prepare((options?.withoutWork ? undefined : attempt.work?.commit) ?? attempt.base, options),
    );
  }
}
