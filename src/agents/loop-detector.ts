import { oneLine } from '../base/text.js';
import {
  addStep,
  type Cycle,
  cycleOf,
  type FinishedCall,
  NO_REPETITION,
  type Repetition,
} from './repetition.js';

/** Watches one agent's or subagent's tool calls for a cycle that leaves the worktree as it was. */
export class LoopDetector {
  private repetition: Repetition = NO_REPETITION;
  /** The cycle when it was first seen, and the worktree then. */
  private suspect?: Cycle & { fingerprint: Promise<string | undefined> };

  constructor(
    private readonly repeats: number,
    private readonly fingerprint: () => Promise<string>,
  ) {}

  /** Resolves to the reason to stop, if this step completes a loop. */
  async add(step: FinishedCall): Promise<string | undefined> {
    this.repetition = addStep(this.repetition, step);
    const cycle = cycleOf(this.repetition);
    const suspect = this.suspect;
    if (!cycle || cycle.period !== suspect?.period) {
      this.suspect = cycle && { ...cycle, fingerprint: this.tryFingerprint() };
      return undefined;
    }
    if (cycle.rounds < this.repeats || cycle.rounds === suspect.rounds) return undefined;

    this.repetition = NO_REPETITION;
    this.suspect = undefined;
    const [before, after] = await Promise.all([suspect.fingerprint, this.tryFingerprint()]);
    if (before === undefined || before !== after) return undefined;

    const call = oneLine(`${step.name} ${step.input}`, 120);
    const what = cycle.period === 1 ? `"${call}"` : `a cycle of ${cycle.period} calls, ending in "${call}",`;
    return `repeated ${what} ${cycle.rounds} times with the same results and no change in the worktree`;
  }

  /** A worktree that can't be read is no evidence of a loop. */
  private tryFingerprint(): Promise<string | undefined> {
    return this.fingerprint().catch(() => undefined);
  }
}
