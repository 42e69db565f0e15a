import { oneLine } from '../base/text.js';
import type { Stop } from '../core/attempts/stop-reason.js';
import { awakeMs, exceededLimit, NEW_TRACKER, observe } from './limit-checks.js';
import { claimsAmong, endHolder, type SlotClaim } from './slots/claims.js';
import type { LaunchContext, StartedJob } from './start.js';
import type { ProcessTable } from './table/scan.js';
import type { ProcessInfo } from './table/types.js';
import type { Job } from './types.js';

/** Our own processes in a job: the expendable parent, and two of bubblewrap's. */
const WRAPPER_PROCESSES = { session: 1, namespace: 3 };

/** Turns what a running job does into samples for the watchdog. */
export class JobMonitor {
  private tracker = NEW_TRACKER;
  private sampledAtMs = performance.now();
  private printed = false;
  private cpuMs = 0;
  private commandClaims: SlotClaim[] = [];
  /** By the pid of each holder's `hold.sh`. */
  private heldMs = new Map<number, number>();
  /** The job's own slot is awaited, so its command has not started. */
  private queued: boolean;
  private queuedMs = 0;

  constructor(
    readonly job: Job,
    private readonly started: StartedJob,
    private readonly context: LaunchContext,
  ) {
    this.queued = job.slot !== undefined;
    started.slotGranted?.once('data', () => {
      this.queuedMs += this.lapMs();
      this.queued = false;
    });
  }

  get slotWaitMs(): number {
    return Math.round(this.queuedMs + this.tracker.slotWaitMs);
  }

  get claims(): Omit<SlotClaim, 'process'>[] {
    const { slot, command } = this.job;
    const own = slot === undefined ? [] : [{ slot, held: !this.queued, command: oneLine(command.join(' ')) }];
    return [...own, ...this.commandClaims];
  }

  notePrinted(): void {
    this.printed = true;
  }

  sample(table: ProcessTable | undefined): Stop | undefined {
    const elapsedMs = this.lapMs();
    if (this.queued) {
      this.queuedMs += elapsedMs;
      return undefined;
    }
    const members = table ? this.started.processes.find(table) : [];
    this.commandClaims = claimsAmong(members, this.context.slotsFolder);
    this.limitHolders(elapsedMs);
    // Leave out the scripts that poll for a slot, or their CPU time would count as work.
    const polling = new Set(this.commandClaims.map(({ process }) => process.pid));
    const working = members.filter(({ pid, parent }) => !polling.has(pid) && !polling.has(parent));
    const cpuMs = sum(working, 'cpuMs');
    const sample = {
      elapsedMs,
      cpuMs: Math.max(cpuMs - this.cpuMs, 0),
      printed: this.printed,
      awaitsSlot: this.commandClaims.some(({ held }) => !held),
      holdsSlot: this.commandClaims.some(({ held }) => held),
      memoryBytes: sum(working, 'memoryBytes'),
      processes: working.length - WRAPPER_PROCESSES[this.context.isolation.level],
    };
    this.cpuMs = cpuMs;
    this.printed = false;
    this.tracker = observe(this.tracker, sample, this.job.limits);
    return exceededLimit(this.tracker, this.job.limits);
  }

  private limitHolders(elapsedMs: number): void {
    const { slotHoldMs, graceMs } = this.context;
    const before = this.heldMs;
    this.heldMs = new Map();
    for (const { process } of this.commandClaims.filter(({ held }) => held)) {
      const earlierMs = before.get(process.pid);
      const heldMs = earlierMs === undefined ? 0 : earlierMs + elapsedMs;
      this.heldMs.set(process.pid, heldMs);
      if (earlierMs === undefined || earlierMs > slotHoldMs || heldMs <= slotHoldMs) continue;
      // If a scan fails, the job's own time limit still ends the holder.
      endHolder(process, this.started.processes, graceMs).catch(() => undefined);
    }
  }

  private lapMs(): number {
    const lastMs = this.sampledAtMs;
    this.sampledAtMs = performance.now();
    return awakeMs(this.sampledAtMs - lastMs);
  }
}

function sum(processes: ProcessInfo[], field: 'cpuMs' | 'memoryBytes'): number {
  return processes.reduce((total, info) => total + info[field], 0);
}
