import fc from 'fast-check';
import { test } from 'vitest';
import { World } from './model/world.js';
import { simulate } from './simulate.js';

const RUNS = Number(process.env.SIMULATION_RUNS ?? 400);
/** Replays the one run that a failure names, and prints its journal. */
const REPLAY = process.env.SIMULATION_SEED;

test.skipIf(REPLAY)(
  `every invariant holds in ${RUNS} simulated runs`,
  { timeout: 120_000 + RUNS * 100 },
  () => {
    // A smaller seed is no simpler a run, so there is nothing to shrink.
    const seeds = fc.noShrink(fc.noBias(fc.nat()));
    fc.assert(fc.property(seeds, run), { seed: 1, numRuns: RUNS });
  },
);

// Found by `npm run simulate`. A change to the model gives a seed another course.
test.skipIf(REPLAY).each([1374906453, 1878816010, 1938533912, 81657640])('so it does with the seed %i', run);

test.runIf(REPLAY)(`the run with seed ${REPLAY}`, () => {
  const world = new World(Number(REPLAY));
  try {
    simulate(world);
  } finally {
    const events = world.journal.flat().map((event) => JSON.stringify(event));
    console.log([`Mode: ${world.mode}`, `Faults: ${[...world.faults].join(', ')}`, ...events].join('\n'));
  }
});

function run(seed: number): void {
  try {
    simulate(new World(seed));
  } catch (cause) {
    throw new Error(`Replay it with: SIMULATION_SEED=${seed} npm run simulate`, { cause });
  }
}
