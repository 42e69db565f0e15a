import { setMaxListeners } from 'node:events';
import type { LimitFunction } from 'p-limit';
import pLimit from 'p-limit';
import { UserError } from '../../base/user-error.js';
import { MAX_WORKERS } from '../../core/run/commands.js';
import { NetworkError } from '../../git/network.js';
import { pause } from '../pause.js';
import { type HostHeartbeat, type Invitation, jobRefSchema } from '../protocol.js';
import type { Callee, IncomingCall } from '../transport.js';
import type { Clone } from './clone.js';
import { applyJobSpec, checkHostRequirements, type HostContext, openHostContext } from './host-context.js';
import { runAttemptJob, runGateJob } from './jobs.js';
import type { HostOptions } from './options.js';
import { fetchJobSpec } from './transfer.js';
import type { UnsentReports } from './unsent-reports.js';

/** High enough never to bind: the supervisor already keeps within the host's workers and slots. */
const JOBS_AT_ONCE = 2 * MAX_WORKERS;
const FIRST_ANSWER_MS = 10_000;
/** How many times the supervisor is pinged within the heartbeat limit. */
const PINGS = 4;

/** What lasts as long as the `worker` command. */
export interface HostProcess {
  options: HostOptions;
  clone: Clone;
  callee: Callee;
  unsentReports: UnsentReports;
  /** Tells this process from a later one on the same clone. */
  process: string;
  /** Aborted when the process is to stop: by a signal, or with the error that stops it. */
  ending: AbortController;
}

/** A host's time in one supervisor's fleet. It ends with every job stopped, saved and handed in. */
export class Membership {
  private readonly ended = new AbortController();
  /** By worker: an abandoned job may still be saving its work in the worktree that the next job is sent to. */
  private readonly workerLocks = new Map<number, LimitFunction>();
  private opening: Promise<HostContext> | undefined;
  private hostContext: HostContext | undefined;

  constructor(
    private readonly host: HostProcess,
    private readonly invitation: Invitation,
  ) {}

  async serve({ id, signal, sendHeartbeats }: IncomingCall): Promise<void> {
    const { options, callee, ending } = this.host;
    // A dead supervisor leaves its last invitation behind.
    if (!(await callee.isCallerThere(id, Math.min(FIRST_ANSWER_MS, this.invitation.silenceMs / 2)))) return;
    const stop = AbortSignal.any([signal, ending.signal, this.ended.signal]);
    setMaxListeners(0, stop);
    sendHeartbeats(() => this.heartbeat(stop.aborted));
    options.say('Joined a run');
    try {
      await Promise.all([
        callee
          .serve(this.invitation.queue, JOBS_AT_ONCE, stop, (job) => this.handleJob(job, stop))
          .finally(() => this.ended.abort()),
        this.pingSupervisor(id, stop),
      ]);
    } finally {
      this.ended.abort();
      await this.hostContext?.context.auditor.close();
    }
    if (!ending.signal.aborted) options.say('That run has ended, or is out of reach. Waiting for a run');
  }

  /** Ends the membership when the supervisor stops answering, since agents would then spend outside any budget. */
  private async pingSupervisor(id: string, stop: AbortSignal): Promise<void> {
    const periodMs = this.invitation.silenceMs / PINGS;
    for (let misses = 0; misses < PINGS && !stop.aborted; ) {
      const period = pause(periodMs, stop);
      const answer = this.host.callee.isCallerThere(id, periodMs);
      misses = (await Promise.race([answer, period])) ? 0 : misses + 1;
      await period;
    }
    this.ended.abort();
  }

  private async handleJob(job: IncomingCall, stop: AbortSignal): Promise<void> {
    try {
      await this.runJob({ ...job, signal: AbortSignal.any([job.signal, stop]) });
    } catch (error) {
      // Any fault but the network's stops the host, since a worktree may hold unsaved work that the next job would
      // erase.
      if (error instanceof NetworkError) this.host.options.say(`Warning: ${error.message}`);
      else this.host.ending.abort(error);
      throw error instanceof UserError ? new Error(error.problem) : error;
    }
  }

  private async runJob({ input, signal, sendHeartbeats }: IncomingCall): Promise<void> {
    const { options, clone, unsentReports } = this.host;
    const jobRef = jobRefSchema.parse(input);
    const jobSpec = await fetchJobSpec(clone, jobRef);
    this.opening ??= openHostContext(options, clone, jobSpec);
    const hostContext = await this.opening;
    this.hostContext = hostContext;
    applyJobSpec(hostContext, options, jobSpec);
    checkHostRequirements(hostContext, options, jobSpec);

    const { task } = jobSpec;
    const job = { clone, hostContext, unsentReports, jobRef, signal, sendHeartbeats, say: options.say };
    if (task.kind !== 'attempt') return runGateJob(job, task);
    const workerLock = this.workerLocks.get(task.attempt.worker) ?? pLimit(1);
    this.workerLocks.set(task.attempt.worker, workerLock);
    await workerLock(async () => (signal.aborted ? undefined : runAttemptJob(job, task)));
  }

  private heartbeat(isLeaving: boolean): HostHeartbeat {
    const {
      options: { name, workers, slots },
      clone,
      process,
    } = this.host;
    const slotUse = this.hostContext?.context.launcher.slots() ?? [];
    return { name, clone: clone.id, process, workers, slots, slotUse, isLeaving };
  }
}
