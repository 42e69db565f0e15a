import { messageOf } from '../base/user-error.js';
import type { Stop } from '../core/attempts/stop-reason.js';
import { JobMonitor } from './monitor.js';
import { drainOutput, forwardOutput } from './output.js';
import { type LaunchContext, type StartedJob, startJob } from './start.js';
import { pollProcesses } from './table/poll.js';
import type { Ending, Exit, Job } from './types.js';

const CANNOT_RUN = 127;

/** Runs a job until all its processes are gone. Its monitor is in `monitors` meanwhile. */
export async function runJob(
  job: Job,
  jobId: string,
  context: LaunchContext,
  monitors: Set<JobMonitor>,
): Promise<Exit> {
  let started: StartedJob;
  try {
    started = await startJob(job, jobId, context);
  } catch (error) {
    job.onOutput(
      Buffer.from(`supervise: cannot start ${job.label} in ${job.cwd}: ${messageOf(error)}\n`),
      'stderr',
    );
    return { how: 'exited', code: CANNOT_RUN, slotWaitMs: 0 };
  }
  const monitor = new JobMonitor(job, started, context);
  monitors.add(monitor);
  try {
    return { ...(await runToEnd(job, started, monitor, context.graceMs)), slotWaitMs: monitor.slotWaitMs };
  } finally {
    monitors.delete(monitor);
  }
}

async function runToEnd(
  job: Job,
  started: StartedJob,
  monitor: JobMonitor,
  graceMs: number,
): Promise<Ending> {
  const interruption = new Interruption(job);
  const stop = (reason: Stop): void => interruption.stop(reason);
  const onOutput: Job['onOutput'] = (chunk, stream) => {
    monitor.notePrinted(chunk);
    interruption.guard(() => job.onOutput(chunk, stream));
  };
  forwardOutput(started, { limits: job.limits, onOutput }, stop);
  const abort = (): void => interruption.abort();
  job.signal.addEventListener('abort', abort);
  if (job.signal.aborted) abort();
  const stopPolling = pollProcesses((table) => {
    interruption.guard(() => job.poll?.() && monitor.notePrinted());
    interruption.guard(() => {
      const exceeded = monitor.sample(table);
      if (exceeded) stop(exceeded);
    });
  });

  const ending = await Promise.race([started.ended, interruption.happened]);
  stopPolling();
  job.signal.removeEventListener('abort', abort);
  try {
    if (interruption.ending) await started.processes.askToStop(job.stopSignal ?? 'SIGTERM', graceMs);
  } finally {
    await started.kill();
    await drainOutput(started);
  }
  if (interruption.errors.length > 0) throw interruption.errors[0];
  // The output limit can be passed after the exit. Report that stop, or truncated output would be taken as complete.
  return interruption.ending ?? ending;
}

/** The first reason to end a job early. */
class Interruption {
  ending: Ending | undefined;
  /** Errors from the caller's callbacks. The first is rethrown once the job is gone. */
  readonly errors: unknown[] = [];
  readonly happened: Promise<Ending>;
  private settle: (ending: Ending) => void = () => {};

  constructor(private readonly job: Job) {
    this.happened = new Promise((settle) => {
      this.settle = settle;
    });
  }

  stop(stop: Stop): void {
    if (this.ending) return;
    this.ending = { how: 'stopped', stop };
    this.guard(() => this.job.onStop?.(stop));
    this.settle(this.ending);
  }

  abort(): void {
    this.ending ??= { how: 'aborted' };
    this.settle(this.ending);
  }

  guard(callback: () => void): void {
    if (this.errors.length > 0) return;
    try {
      callback();
    } catch (error) {
      this.errors.push(error);
      this.abort();
    }
  }
}
