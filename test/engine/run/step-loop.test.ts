import { expect, test } from 'vitest';
import { MAX_STEPS_IN_A_ROW } from '../../../src/core/run/next-step.js';
import { STEPS_PER_TURN, StepLoop } from '../../../src/engine/run/step-loop.js';
import { Tasks } from '../../../src/engine/run/tasks.js';

test('rules that never settle end the run, and name their last step', async () => {
  const tasks = new Tasks();
  let steps = 0;
  new StepLoop(tasks, () => `step ${++steps}`).runSoon();
  await expect(tasks.closed).rejects.toThrow(`The last was step ${MAX_STEPS_IN_A_ROW}`);
});

test('other work is heard while the rules keep stepping', async () => {
  const tasks = new Tasks();
  let steps = 0;
  new StepLoop(tasks, () => `step ${++steps}`).runSoon();
  setImmediate(() => tasks.close());
  await tasks.closed;
  expect(steps).toBe(STEPS_PER_TURN);
});

test('only steps with no rest between them count towards the bound', async () => {
  const tasks = new Tasks();
  let steps = 0;
  const loop = new StepLoop(tasks, () => {
    if (++steps % 1000 !== 0) return 'step';
    if (steps > 2 * MAX_STEPS_IN_A_ROW) tasks.close();
    else setImmediate(() => loop.runSoon());
    return undefined;
  });
  loop.runSoon();
  await expect(tasks.closed).resolves.toBeUndefined();
});
