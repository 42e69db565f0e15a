import { describeEdits, runGates } from '../../checks/gates.js';
import type { GateResult } from '../../core/gates/events.js';
import { MAX_WORKERS } from '../../core/run/commands.js';
import type { AgentContext } from '../context.js';
import { LogFile } from '../storage/log-file.js';
import { gateLog, gatePath } from '../storage/paths.js';
import type { Pool } from '../worktrees/pool.js';
import type { Prepared } from '../worktrees/provisioner.js';
import { restoreTrackedFiles } from '../worktrees/restore.js';
import type { GateJob } from './gate-job.js';

const MAX_REUSED_NAMES = 10;

/** Gates one commit, in a checkout outside the repository that no agent works in. */
export class GateRunner {
  private readonly busySeats = new Set<number>();
  /** The gates that the person has been told change tracked files. */
  private readonly fixers = new Set<string>();

  constructor(
    private readonly context: AgentContext,
    private readonly pool: Pool,
  ) {}

  async run(
    { id, commit, checks, excused, triesSetup, isFresh }: GateJob,
    signal: AbortSignal,
  ): Promise<GateResult> {
    const { settings, paths } = this.context;
    if (checks.length === 0 && !triesSetup) return { verdict: 'green' };

    let number = 1;
    while (this.busySeats.has(number)) number += 1;
    this.busySeats.add(number);
    const log = new LogFile(gateLog(paths, id), settings.limits.logBytes);
    try {
      const path = gatePath(paths, number);
      const lease = { label: `gate ${id}`, path, index: MAX_WORKERS + number - 1, env: {}, log, signal };
      const prepared = await this.pool.prepare(lease, commit, { isFresh });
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
      this.busySeats.delete(number);
    }
  }

  private async undoEdits(prepared: Prepared, gate: string): Promise<string[]> {
    const files = await restoreTrackedFiles(prepared);
    if (files.length > 0 && !this.fixers.has(gate)) {
      this.fixers.add(gate);
      this.context.recorder.warn(`${describeEdits(gate, files)}. Make it check rather than fix`);
    }
    return files;
  }
}
