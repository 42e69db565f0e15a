import assert from 'node:assert';
import type { Assignment } from '../../core/attempts/assignment.js';
import type { AttemptResult } from '../../core/attempts/conclude.js';
import type { Attempt } from '../../core/attempts/state.js';
import type { NarrowResult, TestSelection } from '../../core/gates/events.js';
import type { ItemState } from '../../core/plan/state.js';
import { despitePruning } from '../../git/pruning.js';
import { readAssignment } from '../attempts/assignment.js';
import { AttemptRunner } from '../attempts/runner.js';
import { resolveConflict, resolvedNote } from '../conflicts/resolver.js';
import type { RunContext } from '../context.js';
import { takeDoctorsVerdict } from '../gates/doctors-verdict.js';
import { gateJobFor, narrowJobFor } from '../gates/gate-job.js';
import { GateRunner } from '../gates/runner.js';
import type { TestLists } from '../gates/test-lists.js';
import { runLoopIteration } from '../mission/loop-iteration.js';
import { revertLandings } from '../repair/revert.js';
import type { Pool } from '../worktrees/pool.js';
import type { GateOutcome, GateRequest, Runner } from './runner.js';
import type { WarmUp } from './warm-up.js';

/** Runs attempts and gates on the supervisor's own machine. */
export class LocalRunner implements Runner {
  private readonly gates: GateRunner;

  constructor(
    private readonly context: RunContext,
    private readonly pool: Pool,
    testLists: TestLists,
    private readonly warmUp: WarmUp,
  ) {
    this.gates = new GateRunner(context, pool, (gate) => testLists.passedOnLine(gate));
  }

  attempt(attempt: Attempt, itemState: ItemState, signal: AbortSignal): Promise<AttemptResult> {
    const { context } = this;
    const { mission } = context.recorder.state;
    const runner = this.runnerFor(attempt, itemState, signal);
    switch (attempt.kind) {
      case 'revert':
        return runner.report(despitePruning(() => revertLandings(context, attempt, itemState)));
      case 'check':
        assert(itemState.next?.kind === 'check');
        return runner.checkUsersWork({
          work: itemState.next.offer.work,
          summary: resolvedNote(itemState, 'hand'),
        });
      case 'submit':
        assert(itemState.next?.kind === 'submit');
        return runner.checkUsersWork(itemState.next.submission);
      case 'resolve':
        return runner.work((prepared) => resolveConflict(context, attempt, itemState, prepared));
      case 'work':
        return mission?.kind === 'loop' && itemState.origin === 'step'
          ? runner.work((prepared) => runLoopIteration(context, mission, { attempt, itemState }, prepared))
          : runner.work();
    }
  }

  recover(attempt: Attempt, itemState: ItemState, signal: AbortSignal): Promise<AttemptResult> {
    return this.runnerFor(attempt, itemState, signal).recover();
  }

  async gate(gate: GateRequest, signal: AbortSignal): Promise<GateOutcome> {
    const { context } = this;
    const job = gateJobFor(context, gate);
    const reused = job.isBaseline && gate.purpose === 'line' && (await takeDoctorsVerdict(context, job));
    return reused || this.gates.run(job, signal, () => this.warmUp.setUp());
  }

  /** Undefined if it was cancelled. */
  narrowRun(run: GateRequest, only: TestSelection, signal: AbortSignal): Promise<NarrowResult | undefined> {
    return this.gates.runNarrow(narrowJobFor(this.context, run, only), only, signal);
  }

  private runnerFor(attempt: Attempt, itemState: ItemState, signal: AbortSignal): AttemptRunner {
    const assignment = (): Assignment => readAssignment(this.context, attempt, itemState);
    return new AttemptRunner(this.context, this.pool, attempt, assignment, signal);
  }
}
