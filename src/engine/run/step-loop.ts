import { MAX_STEPS_IN_A_ROW } from '../../core/run/next-step.js';
import type { Tasks } from './tasks.js';

/** Signals, commands and timers are heard between two turns. */
export const STEPS_PER_TURN = 50;

/** Takes steps until there is nothing to do. `step` returns what it did, or undefined if that was nothing. */
export class StepLoop {
  private isDue = false;
  private stepsInARow = 0;

  constructor(
    private readonly tasks: Tasks,
    private readonly step: () => string | undefined,
  ) {}

  /** Waits for the event loop's next turn, so that results which arrive together are decided on together. */
  runSoon(): void {
    if (this.isDue) return;
    this.isDue = true;
    setImmediate(() => {
      let hasMore = false;
      this.tasks.runStep(() => {
        hasMore = this.takeTurn();
      });
      this.isDue = false;
      if (hasMore) this.runSoon();
    });
  }

  private takeTurn(): boolean {
    for (let count = 0; count < STEPS_PER_TURN; count++) {
      const done = this.step();
      if (done === undefined) {
        this.stepsInARow = 0;
        return false;
      }
      if (++this.stepsInARow >= MAX_STEPS_IN_A_ROW)
        throw new Error(`The rules did not settle in ${MAX_STEPS_IN_A_ROW} steps. The last was ${done}`);
    }
    return true;
  }
}
