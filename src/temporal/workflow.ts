import { ActivityCancellationType, defineQuery, scheduleActivity, setHandler } from '@temporalio/workflow';
import type { RemoteCall } from '../remote/transport.js';

/** One call is one activity, tried once: the supervisor's core decides what is tried again, and where. */
export async function call({ queue, input, silenceMs, lifetimeMs }: RemoteCall): Promise<void> {
  // Only the supervisor runs workflows, so an answer shows that it is alive.
  setHandler(defineQuery('isThere'), () => true);
  await scheduleActivity('take', [input], {
    taskQueue: queue,
    heartbeatTimeout: silenceMs,
    startToCloseTimeout: lifetimeMs,
    retry: { maximumAttempts: 1 },
    cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
  });
}
