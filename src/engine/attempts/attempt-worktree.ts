import { err, ok, type Result } from '../../base/result.js';
import { cancelledOutcome } from '../../core/attempts/judge.js';
import type { Failure, Outcome, Unsuccessful } from '../../core/attempts/outcome.js';
import type { Attempt } from '../../core/attempts/state.js';
import type { AgentContext } from '../agents/context.js';
import { Services } from '../services/services.js';
import type { WorktreeLease } from '../worktrees/lease.js';
import type { PreparedWorktree, PrepareOptions, Provisioner } from '../worktrees/provisioner.js';

/** A fix item may be there to fix the very set-up or service that fails, so it goes on without. */
type Options = PrepareOptions & { isFix: boolean };

type Prepared = Result<PreparedWorktree, Unsuccessful>;

/** The worktree of one attempt, with its services, which start anew for each commit that it is reset to. */
export class AttemptWorktree {
  private services: Services | undefined;
  /** Of a service that had been ready. */
  private death: Failure | undefined;

  constructor(
    private readonly context: AgentContext,
    private readonly provisioner: Provisioner,
    private readonly attempt: Attempt,
    private readonly lease: WorktreeLease,
  ) {}

  /** What fails on the attempt's own commit, and not on its base, is the attempt's fault. */
  async prepare(commit: string, options: Options): Promise<Prepared> {
    const { base } = this.attempt;
    const first = await this.reset(commit, options);
    if (first.ok || commit === base || first.error.kind !== 'setup-failed') return first;
    if (!first.error.isServiceDown) return err({ ...first.error, kind: 'failed' });

    const control = await this.reset(base, options);
    if (!control.ok) return control;
    const second = await this.reset(commit, options);
    return second.ok || second.error.kind !== 'setup-failed'
      ? second
      : err({ kind: 'failed', reason: second.error.reason, evidence: second.error.evidence, inCheck: true });
  }

  /** Call before the worktree's files are read, and when the attempt ends. */
  async stopServices(): Promise<void> {
    const { services } = this;
    this.services = undefined;
    await services?.probe();
    await services?.stop();
    this.death ??= services?.failure;
  }

  /** Once a service has died, nothing that went wrong in the attempt can be put down to its item. */
  explain(outcome: Outcome): Outcome {
    const isInDoubt = ['failed', 'interrupted', 'blocked', 'question'].includes(outcome.kind);
    if (!this.death || !isInDoubt || this.lease.signal.aborted) return outcome;
    return { kind: 'failed', reason: this.death.reason, evidence: this.death.evidence, isServiceDown: true };
  }

  private async reset(commit: string, { isFix, ...options }: Options): Promise<Prepared> {
    await this.stopServices();
    const { setup, worktree, sandbox } = await this.provisioner.prepare(this.lease, commit, options);
    if (this.lease.signal.aborted) return err(cancelledOutcome(this.attempt));
    if (setup.verdict === 'failed' && !isFix) return err({ kind: 'setup-failed', ...setup.failure });
    if (setup.verdict === 'failed' || options.skipsSetup) return ok({ worktree, sandbox });

    const services = new Services(this.context, { worktree, sandbox });
    this.services = services;
    await services.start();
    if (this.lease.signal.aborted) return err(cancelledOutcome(this.attempt));
    if (!services.failure) return ok({ worktree, sandbox: services.sandbox });
    this.services = undefined;
    await services.stop();
    const { reason, evidence, remedy } = services.failure;
    return isFix
      ? ok({ worktree, sandbox })
      : err({ kind: 'setup-failed', reason, evidence, remedy, isServiceDown: true });
  }
}
