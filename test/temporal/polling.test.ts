import { expect, test, vi } from 'vitest';
import { poll } from '../../src/temporal/polling.js';

/** Like the SDK's after a refusal, its run never settles. */
const workerIn = (state) => ({ run: () => new Promise(() => {}), getState: () => state, shutdown: vi.fn() });

test('a Temporal worker that has failed is noticed, and is not shut down, which would throw', async () => {
  const worker = workerIn('RUNNING');
  const { over } = poll(worker, new AbortController().signal);
  worker.getState = () => 'FAILED';
  await over;
  expect(worker.shutdown).not.toHaveBeenCalled();
});

test('a Temporal worker that is stopped is shut down', async () => {
  const worker = workerIn('RUNNING');
  await poll(worker, AbortSignal.abort()).over;
  expect(worker.shutdown).toHaveBeenCalledOnce();
});
