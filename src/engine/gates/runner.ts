import { firstFree } from '../../base/first-free.js';
import { describeEdits, runGates } from '../../checks/gates.js';
import type { GateResult } from '../../core/gates/events.js';
import { nameOfGateRun } from '../../core/hosts/placement.js';
import type { AgentContext } from '../agents/context.js';
import { LogFile } from '../storage/log-file.js';
import { gateLog } from '../storage/paths.js';
import { locateWorktree } from '../worktrees/lease.js';
import type { ProvisionedWorktree, Provisioner } from '../worktrees/provisioner.js';
import { restoreTrackedFiles } from '../worktrees/restore.js';
import type { GateJob } from './gate-job.js';

const MAX_REUSED_NAMES = 10;

/** Gates one commit, in a checkout outside the repository that no agent works in. */
export class GateRunner {
  private readonly busyNumbers = new Set<number>();
  /** The gates that the user has been told change tracked files. */
  private readonly reportedEditors = new Set<string>();

  constructor(
    private readonly context: AgentContext,
    private readonly provisioner: Provisioner,
  ) {}

  async run(
    { id, commit, checks, excused, triesSetup, isFresh }: GateJob,
    signal: AbortSignal,
  ): Promise<GateResult> {
    const { settings, paths } = this.context;
    if (checks.length === 0 && !triesSetup) return { verdict: 'green' };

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
      const { sandbox, setup, reused } = prepared;
      if (setup.verdict === 'cancelled') return { verdict: 'cancelled' };
      if (setup.verdict === 'failed')
        return { verdict: 'red', failure: { ...setup.failure, name: 'set-up', inSetup: true } };
      const result = await runGates(sandbox, checks, {
        excused,
        undoEdits: (gate) => this.undoEdits(prepared, gate),
      });
      const isReused = result.verdict === 'green' && checks.length > 0 && reused.length > 0;
      return isReused ? { ...result, reused: reused.slice(0, MAX_REUSED_NAMES) } : result;
    } finally {
      log.close();
      this.busyNumbers.delete(number);
    }
  }

  private async undoEdits(prepared: ProvisionedWorktree, gate: string): Promise<string[]> {
    const files = await restoreTrackedFiles(prepared);
    if (files.length > 0 && !this.reportedEditors.has(gate)) {
      this.reportedEditors.add(gate);
      this.context.recorder.warn(`${describeEdits(gate, files)}. Make it check rather than fix`);
    }
    return files;
  }
}
