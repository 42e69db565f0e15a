import { firstFree } from '../../base/first-free.js';
import { unlessEmpty } from '../../base/unless-empty.js';
import type { JobSandbox } from '../../checks/check.js';
import type { GateOptions, GatesOutcome } from '../../checks/gates/run-gates.js';
import { describeEdits, runGates } from '../../checks/gates/run-gates.js';
import { runNarrow } from '../../checks/gates/run-narrow.js';
import type { GateFailure, GateResult, NarrowResult, TestSelection } from '../../core/gates/events.js';
import { SETUP } from '../../core/gates/events.js';
import { nameOfGateRun } from '../../core/hosts/placement.js';
import type { AgentContext } from '../agents/context.js';
import { withServices } from '../services/services.js';
import { LogFile } from '../storage/log-file.js';
import { gateLog } from '../storage/paths.js';
import { locateWorktree } from '../worktrees/lease.js';
import type { ProvisionedWorktree, Provisioner } from '../worktrees/provisioner.js';
import { restoreTrackedFiles } from '../worktrees/restore.js';
import { GateChanges } from './changes.js';
import type { GateJob } from './gate-job.js';
import { explainMissing } from './missing.js';

const MAX_REUSED_NAMES = 10;

/** Gates one commit, in a checkout outside the repository that no agent works in. */
export class GateRunner {
  private readonly busyNumbers = new Set<number>();
  private readonly changes: GateChanges;
  /** The gates that the user has been told change tracked files. */
  private readonly reportedEditors = new Set<string>();

  constructor(
    private readonly context: AgentContext,
    private readonly provisioner: Provisioner,
    /** The tests of a gate that pass on the green line. A remote host does not know them. */
    private readonly passedBefore: GateOptions['passedBefore'] = () => new Set(),
  ) {
    this.changes = new GateChanges(context.repository.git);
  }

  /** `onSetUp` is called once the set-up has passed. */
  async run(job: GateJob, signal: AbortSignal, onSetUp?: () => void): Promise<GatesOutcome> {
    const { checks, triesSetup } = job;
    const only = (result: GateResult): GatesOutcome => ({ result, lists: [] });
    if (checks.length === 0 && !triesSetup) return only({ verdict: 'green' });
    return this.inCheckout(job, signal, async (prepared, options) => {
      const { setup, sandbox } = prepared;
      if (setup.verdict === 'cancelled') return only({ verdict: 'cancelled' });
      if (setup.verdict === 'failed')
        return only(this.red(job, sandbox, { ...setup.failure, name: SETUP, inSetup: true }));
      onSetUp?.();

      return withServices(this.context, prepared, async (services) => {
        const outcome = await this.runDue(job, { ...prepared, sandbox: services.sandbox }, options);
        if (outcome.result.verdict === 'red') await services.probe();
        // Even after a pass: with our own server gone, the tests may have reached another's.
        if (services.failure && !signal.aborted) return only({ verdict: 'red', failure: services.failure });
        return outcome.result.verdict === 'red'
          ? only(this.red(job, sandbox, outcome.result.failure))
          : outcome;
      });
    });
  }

  /** Undefined if it was cancelled. */
  runNarrow(job: GateJob, only: TestSelection, signal: AbortSignal): Promise<NarrowResult | undefined> {
    return this.inCheckout(job, signal, async (prepared, options) => {
      const { verdict } = prepared.setup;
      if (verdict !== 'passed') return verdict === 'failed' ? { passed: [] } : undefined;
      return withServices(this.context, prepared, async (services) => {
        const result = await runNarrow(services.sandbox, job.checks, only, options);
        if (result?.failure) await services.probe();
        return services.failure && !signal.aborted ? { passed: [] } : result;
      });
    });
  }

  private async runDue(
    { checks, commit }: GateJob,
    { sandbox, reused }: ProvisionedWorktree,
    options: GateOptions,
  ): Promise<GatesOutcome> {
    const due = await this.changes.due(checks, commit);
    const skipped = checks.filter((gate) => !due.includes(gate)).map(({ name }) => name);
    for (const name of skipped) sandbox.log(`Skipping gate ${name}: nothing under its paths has changed\n`);
    const { result, lists } = await runGates(sandbox, due, options);
    if (result.verdict !== 'green') return { result, lists: [] };
    const exceptions = {
      reused: unlessEmpty(checks.length > 0 ? reused.slice(0, MAX_REUSED_NAMES) : []),
      skipped: unlessEmpty(skipped),
      partial: unlessEmpty(await this.changes.partial(due, commit)),
    };
    return { result: { ...result, ...exceptions }, lists };
  }

  private red({ isBaseline }: GateJob, sandbox: JobSandbox, failure: GateFailure): GateResult {
    const hasRemedy = failure.inSetup && failure.remedy !== undefined;
    const remedy = isBaseline && !hasRemedy ? explainMissing(this.context, sandbox, failure) : undefined;
    return {
      verdict: 'red',
      failure: remedy === undefined ? failure : { ...failure, remedy, isOutside: true },
    };
  }

  private async inCheckout<Value>(
    { id, commit, isFresh }: GateJob,
    signal: AbortSignal,
    use: (prepared: ProvisionedWorktree, options: GateOptions) => Promise<Value>,
  ): Promise<Value> {
    const { settings, paths, resultsReader } = this.context;
    const number = firstFree(this.busyNumbers);
    this.busyNumbers.add(number);
    const log = new LogFile(gateLog(paths, id), settings.limits.logBytes);
    try {
      const lease = {
        ...locateWorktree(paths, { kind: 'gate', number }),
        label: nameOfGateRun({ id }),
        log,
        signal,
      };
      const prepared = await this.provisioner.prepare(lease, commit, { isFresh });
      return await use(prepared, {
        reader: resultsReader,
        scratch: paths.scratch,
        envFor: await this.changes.environment(commit),
        passedBefore: this.passedBefore,
        undoEdits: () => restoreTrackedFiles(prepared),
        onEdits: (gate, files) => this.reportEdits(gate, files),
      });
    } finally {
      log.close();
      this.busyNumbers.delete(number);
    }
  }

  private reportEdits(gate: string, files: string[]): void {
    if (this.reportedEditors.has(gate)) return;
    this.reportedEditors.add(gate);
    this.context.recorder.warn(`${describeEdits(gate, files)}. Make it check rather than fix`);
  }
}
