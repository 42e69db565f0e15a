import { oneLine } from '../base/text.js';
import type { Stop } from '../core/attempts/stop-reason.js';
import { CommandTimers } from './command-timers.js';
import { awakeMs, exceededLimit, NEW_TRACKER, observe } from './limit-checks.js';
import { ProgressDetector } from './progress.js';
import { claimsAmong, type SlotClaim } from './slots/claims.js';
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
  private readonly timers: CommandTimers;
  private readonly progress = new ProgressDetector();
  private progressed = false;
  /** The job's own slot is awaited, so its command has not started. */
  private queued: boolean;
  private queuedMs = 0;

  constructor(
    readonly job: Job,
    private readonly started: StartedJob,
    private readonly context: LaunchContext,
  ) {
    this.timers = new CommandTimers(job.commands, started.processes, context);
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

  notePrinted(chunk?: Buffer): void {
    this.printed = true;
    if (chunk && this.job.limits.hang && this.progress.isProgress(chunk)) this.progressed = true;
  }

  sample(table: ProcessTable | undefined): Stop | undefined {
    const elapsedMs = this.lapMs();
    if (this.queued) {
      this.queuedMs += elapsedMs;
      return undefined;
    }
    const members = table ? this.started.processes.find(table) : [];
    this.commandClaims = claimsAmong(members, this.context.slotsFolder);
    if (table) this.timers.sample(table, members, this.commandClaims, elapsedMs);
    // Leave out the scripts that poll for a slot, or their CPU time would count as work.
    const polling = new Set(this.commandClaims.map(({ process }) => process.pid));
    const working = members.filter(({ pid, parent }) => !polling.has(pid) && !polling.has(parent));
    const cpuMs = sum(working, 'cpuMs');
    const sample = {
      elapsedMs,
      cpuMs: Math.max(cpuMs - this.cpuMs, 0),
      printed: this.printed,
      progressed: this.progressed,
      awaitsSlot: this.commandClaims.some(({ held }) => !held),
      holdsSlot: this.commandClaims.some(({ held }) => held),
      memoryBytes: sum(working, 'memoryBytes'),
      processes: working.length - WRAPPER_PROCESSES[this.context.isolation.level],
    };
    this.cpuMs = cpuMs;
    this.printed = false;
    this.progressed = false;
    this.tracker = observe(this.tracker, sample, this.job.limits);
    const stop = exceededLimit(this.tracker, this.job.limits);
    // An agent that waits for a hung command is silent too. It is the command that has to go.
    if (stop?.kind !== 'silence' || !this.timers.endAll(stop.reason)) return stop;
    this.tracker = { ...this.tracker, silentMs: 0 };
    return undefined;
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
