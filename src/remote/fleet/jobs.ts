import type { z } from 'zod';
import { err, ok, type Result } from '../../base/result.js';
import type { RunContext } from '../../engine/context.js';
import { NetworkError } from '../../git/network.js';
import { pause } from '../pause.js';
import type { JobTask } from '../protocol.js';
import type { CallEnd, Caller, CallObserver } from '../transport.js';
import { jobSpecFor } from './job-spec.js';
import type { Member } from './member.js';
import type { Transfer } from './transfer.js';

const POLL_MS = 1000;
/** A report that is known to be on the remote is worth a long wait for it. */
const FETCH_TIMEOUT_MS = 10 * 60_000;
/** What a host needs, beyond `limits.grace`, to hear that it must stop and to push what it has. */
const SAVING_MS = 3000;
const LIFETIME_MARGIN_MS = 60 * 60_000;

export interface RemoteJob<Report> {
  name: string;
  task: JobTask;
  /** What the host must be able to check out. */
  commits: string[];
  report: z.ZodType<Report>;
  signal: AbortSignal;
  onHeartbeat?: CallObserver['onHeartbeat'];
}

/** A job's report, or the reason why none came. */
export type Delivery<Report> = Result<Report, string>;

/** Sends a job's spec through git, asks a host to run it, and fetches the report. */
export class RemoteJobs {
  /** The names of the jobs whose report is still awaited. */
  readonly open = new Set<string>();

  constructor(
    private readonly context: RunContext,
    private readonly caller: Caller,
    private readonly transfer: Transfer,
  ) {}

  /** `handle` must put the report's commits on a ref, since the job's own refs are deleted afterwards. */
  run<Report, Value>(
    member: Member,
    job: RemoteJob<Report>,
    handle: (delivery: Delivery<Report>) => Value | Promise<Value>,
  ): Promise<Value> {
    return this.whileOpen(job.name, () => this.deliver(member, job), handle);
  }

  /** Stops a dead supervisor's job, and collects the work that its host has done so far. */
  reclaim<Report, Value>(
    job: Pick<RemoteJob<Report>, 'name' | 'report' | 'signal'>,
    handle: (delivery: Delivery<Report>) => Promise<Value>,
  ): Promise<Value> {
    const stop = async (): Promise<Delivery<Report>> => {
      await this.caller.abandon(this.callId(job.name));
      return this.awaitReport(job, { how: 'lost', reason: 'the supervisor died while it ran' });
    };
    return this.whileOpen(job.name, stop, handle);
  }

  /** The limits of every call to a host. */
  callLimits(): { silenceMs: number; lifetimeMs: number } {
    const { heartbeatMs, runTimeMs } = this.context.settings.limits;
    return { silenceMs: heartbeatMs, lifetimeMs: runTimeMs + LIFETIME_MARGIN_MS };
  }

  private async whileOpen<Report, Value>(
    name: string,
    deliver: () => Promise<Delivery<Report>>,
    handle: (delivery: Delivery<Report>) => Value | Promise<Value>,
  ): Promise<Value> {
    this.open.add(name);
    try {
      const delivery = await deliver();
      const result = await handle(delivery);
      await this.transfer.discard(name, delivery.ok);
      return result;
    } finally {
      this.open.delete(name);
    }
  }

  private async deliver<Report>(member: Member, job: RemoteJob<Report>): Promise<Delivery<Report>> {
    try {
      const jobRef = await this.transfer.send(job.name, jobSpecFor(this.context, job.task), job.commits);
      if (job.signal.aborted) return err('it was called off');
      const end = await this.caller.call(
        { id: this.callId(job.name), queue: member.id, input: jobRef, ...this.callLimits() },
        { onHeartbeat: (details) => job.onHeartbeat?.(details), cancel: job.signal, abandon: member.gone },
      );
      // Only an attempt has work that a lost host may still hand in.
      const isEmpty = end.how === 'failed' || (end.how === 'lost' && job.task.kind !== 'attempt');
      return isEmpty ? err(end.reason) : await this.awaitReport(job, end);
    } catch (error) {
      if (error instanceof NetworkError) return err(error.message);
      throw error;
    }
  }

  private async awaitReport<Report>(
    { name, report: schema, signal }: Pick<RemoteJob<Report>, 'name' | 'report' | 'signal'>,
    end: CallEnd,
  ): Promise<Delivery<Report>> {
    const sinceMs = performance.now();
    const savingMs = this.context.settings.limits.graceMs + SAVING_MS;
    for (;;) {
      let reason = end.how === 'ended' ? 'it sent no report' : end.reason;
      let timeoutMs = end.how === 'ended' ? 0 : savingMs;
      try {
        if ((await this.transfer.fetchReports()).includes(name)) {
          const { data } = schema.safeParse(await this.transfer.read(name));
          return data ? ok(data) : err('its report cannot be read');
        }
      } catch (error) {
        if (!(error instanceof NetworkError)) throw error;
        reason = error.message;
        timeoutMs = end.how === 'ended' && !signal.aborted ? FETCH_TIMEOUT_MS : savingMs;
      }
      if (performance.now() - sinceMs >= timeoutMs) return err(reason);
      await pause(POLL_MS);
    }
  }

  private callId(job: string): string {
    return `supervise-${this.context.recorder.state.run.id}-${job}`;
  }
}
