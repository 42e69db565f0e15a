import type { AttemptResult } from '../../core/attempts/conclude.js';
import type { Attempt } from '../../core/attempts/state.js';
import type { GateResult } from '../../core/gates/events.js';
import type { ItemState } from '../../core/plan/state.js';
import { type Assignment, assignmentFor } from '../attempts/assignment.js';
import { AttemptRunner } from '../attempts/runner.js';
import { resolveConflict, resolvedNote } from '../conflicts/resolver.js';
import type { RunContext } from '../context.js';
import { gateJobFor } from '../gates/gate-job.js';
import { GateRunner } from '../gates/runner.js';
import { runLoopIteration } from '../mission/loop-iteration.js';
import { revertLandings } from '../repair/revert.js';
import { workerPath } from '../storage/paths.js';
import type { Pool } from '../worktrees/pool.js';
import type { GateRequest, Runner } from './runner.js';

/** Runs attempts and gates on the supervisor's own machine. */
export class LocalRunner implements Runner {
  private readonly gates: GateRunner;

  constructor(
    private readonly context: RunContext,
    private readonly pool: Pool,
  ) {
    this.gates = new GateRunner(context, pool);
  }

  attempt(attempt: Attempt, itemState: ItemState, signal: AbortSignal): Promise<AttemptResult> {
    const { context } = this;
    const { mission } = context.recorder.state;
    const runner = this.runnerFor(attempt, itemState, signal);
    if (itemState.reset) return runner.report(revertLandings(context, attempt, itemState));
    if (itemState.next?.kind === 'check')
      return runner.checkResolution(itemState.next.offer, resolvedNote(itemState, 'hand'));
    if (attempt.kind !== 'work')
      return runner.work((prepared) => resolveConflict(context, attempt, itemState, prepared));
    if (mission?.kind === 'loop' && itemState.origin === 'step')
      return runner.work((prepared) =>
        runLoopIteration(context, mission, { attempt, known: itemState }, prepared),
      );
    return runner.work();
  }

  recover(attempt: Attempt, itemState: ItemState, signal: AbortSignal): Promise<AttemptResult> {
    return this.runnerFor(attempt, itemState, signal).recover();
  }

  gate(gate: GateRequest, signal: AbortSignal): Promise<GateResult> {
    return this.gates.run(gateJobFor(this.context, gate), signal);
  }

  /** Makes the workers' worktrees while they wait for the first gate run. */
  async warm(): Promise<void> {
    const { paths, recorder, settings } = this.context;
    const { line } = recorder.state;
    const { backlog } = recorder.state.plan;
    const workers = Array.from({ length: Math.min(settings.workers, backlog.size) }, (_, index) => index + 1);
    await Promise.all(workers.map((worker) => this.pool.warm(workerPath(paths, worker), line.commit)));
  }

  private runnerFor(attempt: Attempt, itemState: ItemState, signal: AbortSignal): AttemptRunner {
    const assignment = (): Assignment => assignmentFor(this.context, attempt, itemState);
    return new AttemptRunner(this.context, this.pool, attempt, assignment, signal);
  }
}
