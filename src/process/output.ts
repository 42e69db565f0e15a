import { finished } from 'node:stream/promises';
import { setImmediate, setTimeout } from 'node:timers/promises';
import type { Stop } from '../core/attempts/stop-reason.js';
import { exceededOutputLimit } from './limit-checks.js';
import type { StartedJob } from './start.js';
import type { Job } from './types.js';

/** Only a process that escaped the sweep can hold the pipes open this long. */
const DRAIN_MS = 500;

/** Hands over output as it comes, up to the limit. The rest is read and dropped, so that no writer blocks. */
export function forwardOutput(
  started: StartedJob,
  job: Pick<Job, 'limits' | 'onOutput'>,
  onFlood: (stop: Stop) => void,
): void {
  let printedBytes = 0;
  for (const stream of ['stdout', 'stderr'] as const) {
    started[stream].on('data', (chunk: Buffer) => {
      const roomBytes = job.limits.outputBytes - printedBytes;
      if (roomBytes < 0) return;
      printedBytes += chunk.length;
      if (roomBytes > 0) job.onOutput(chunk.subarray(0, roomBytes), stream);
      const stop = exceededOutputLimit(printedBytes, job.limits);
      if (stop) onFlood(stop);
    });
  }
}

/** Reads what is still in the pipes, and closes them. */
export async function drainOutput({ stdout, stderr, slotGranted }: StartedJob): Promise<void> {
  const drained = new AbortController();
  await Promise.race([
    Promise.allSettled([stdout, stderr].map((stream) => finished(stream, { writable: false }))),
    // A busy event loop runs timers before it reads, so give it one more turn.
    setTimeout(DRAIN_MS, undefined, { signal: drained.signal }).then(() => setImmediate()),
  ]);
  drained.abort();
  for (const stream of [stdout, stderr, slotGranted]) stream?.destroy();
}
