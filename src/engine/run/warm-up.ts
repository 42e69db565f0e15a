import { join } from 'node:path';
import { modeOf } from '../../core/mission/modes.js';
import type { RunContext } from '../context.js';
import { LogFile } from '../storage/log-file.js';
import { locateWorktree } from '../worktrees/lease.js';
import type { Pool } from '../worktrees/pool.js';
import type { Tasks } from './tasks.js';

/** Makes the workers' worktrees ready while they wait for the first gate run. */
export class WarmUp {
  private hasSetUp = false;

  constructor(
    private readonly context: RunContext,
    private readonly pool: Pool,
    private readonly tasks: Tasks,
  ) {}

  checkOut(): void {
    const { paths, recorder } = this.context;
    for (const number of this.waitingWorkers(recorder.state.plan.backlog.size)) {
      const { path } = locateWorktree(paths, { kind: 'worker', number });
      this.tasks.start((signal) => this.pool.warm(path, recorder.state.line.commit, signal));
    }
  }

  /** Call once the set-up has passed for the gates: then it is known to work, and its output can be copied. */
  setUp(): void {
    const { paths, recorder, settings } = this.context;
    if (settings.setup === undefined || this.hasSetUp) return;
    this.hasSetUp = true;
    for (const number of this.waitingWorkers([...recorder.state.plan.index.unblocked].length))
      this.tasks.start(async (signal) => {
        const log = new LogFile(join(paths.logs, `setup-worker-${number}.log`), settings.limits.logBytes);
        const lease = {
          ...locateWorktree(paths, { kind: 'worker', number }),
          label: `worker ${number}`,
          env: { SUPERVISE_WORKER: String(number) },
          log,
          signal,
        };
        await this.pool.warmSetup(lease, recorder.state.line.commit).finally(() => log.close());
      });
  }

  private waitingWorkers(items: number): number[] {
    const { settings, recorder } = this.context;
    const { state } = recorder;
    // A loop's worktree holds its agent's notes, which only its own attempt knows to keep.
    const isWaiting = state.attempts.lastId === 0 && !state.policy.isResetOnly && !modeOf(state).hasOwnNotes;
    return Array.from({ length: isWaiting ? Math.min(settings.workers, items) : 0 }, (_, index) => index + 1);
  }
}
