import { setTimeout } from 'node:timers/promises';
import type { Worker } from '@temporalio/worker';

const POLL_MS = 1000;

export interface Polling {
  /** Settles once the worker takes no more tasks: it was stopped, or the server has turned it away. */
  over: Promise<void>;
  /** With the server out of reach, the SDK goes on trying to tell it, so this may never settle. */
  closed: Promise<void>;
}

/** A bad key or a missing namespace ends a worker for good, and only its state tells of that. */
export function poll(worker: Worker, stop: AbortSignal): Polling {
  const closed = worker.run().catch(() => {});
  const awaitStop = async (): Promise<void> => {
    while (!stop.aborted && worker.getState() === 'RUNNING')
      await setTimeout(POLL_MS, undefined, { signal: stop }).catch(() => {});
    if (worker.getState() === 'RUNNING') worker.shutdown();
  };
  return { over: awaitStop(), closed };
}
