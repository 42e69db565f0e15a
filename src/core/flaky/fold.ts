import type { Reducers } from '../reducers.js';
import type { MutableState } from '../state.js';
import { flakeId } from './state.js';

const MAX_FLAKES = 500;

/** A test that has passed this often for each failure counts as fixed. */
const RUNS_TO_FORGET = 500;

export const flakyReducers = {
  'gate-flaky': ({ flaky }, { name: gate, tests, failures = 1 }) => {
    for (const test of tests ?? [undefined]) {
      const id = flakeId(gate, test);
      const before = flaky.flakes.get(id) ?? {
        failures: 0,
        runs: Math.max(flaky.greenRuns - flaky.earlierGreenRuns, 1),
      };
      flaky.flakes.delete(id);
      flaky.flakes.set(id, {
        gate,
        test,
        failures: before.failures + failures,
        runs: before.runs + failures,
      });
      flaky.seenInRun.add(id);
    }
    for (const id of [...flaky.flakes.keys()].slice(0, -MAX_FLAKES)) flaky.flakes.delete(id);
  },

  'flakiness-recalled': ({ flaky }, { flakes, greenRuns }) => {
    flaky.flakes = new Map(flakes.map((flake) => [flakeId(flake.gate, flake.test), flake]));
    flaky.greenRuns = greenRuns;
    flaky.earlierGreenRuns = greenRuns;
  },
} satisfies Partial<Reducers>;

/** `unproven` are the gates that the run did not show to pass in full. */
export function countGreenRun({ flaky }: MutableState, unproven: readonly string[]): void {
  flaky.greenRuns += 1;
  for (const [id, flake] of flaky.flakes) {
    if (unproven.includes(flake.gate)) continue;
    if (flake.runs >= flake.failures * RUNS_TO_FORGET && !flaky.seenInRun.has(id)) flaky.flakes.delete(id);
    else flaky.flakes.set(id, { ...flake, runs: flake.runs + 1 });
  }
}
