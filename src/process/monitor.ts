import { oneLine } from '../base/text.js';
import type { Stop } from '../core/attempts/stop-reason.js';
import { awakeMs, NEW_TRACKER, observe, verdict } from './limit-checks.js';
import { claimsAmong, endHolder, type SlotClaim } from './slots/claims.js';
import type { LaunchContext, Started } from './start.js';
import type { ProcessTable } from './table/scan.js';
import type { ProcessInfo } from './table/types.js';
import type { Job } from './types.js';

/** Our own processes in a job: the expendable parent, and two of bubblewrap's. */
const SCAFFOLDING = { session: 1, namespace: 3 };

/** Turns what a running job does into samples for the watchdog. */
export class Monitor {
  #watch = NEW_TRACKER;
  #sampledAtMs = performance.now();
  #printed = false;
  #cpuMs = 0;
  #claims: SlotClaim[] = [];
  /** By the pid of each holder's `hold.sh`. */
  #heldMs = new Map<number, number>();
  /** The job's own slot is awaited, so its command has not started. */
  #queued: boolean;
  #queuedMs = 0;

  constructor(
    readonly job: Job,
    private readonly started: Started,
    private readonly site: LaunchContext,
  ) {
    this.#queued = job.slot !== undefined;
    started.granted?.once('data', () => {
      this.#queuedMs += this.#lapMs();
      this.#queued = false;
    });
  }

  get slotWaitMs(): number {
    return Math.round(this.#queuedMs + this.#watch.slotWaitMs);
  }

  get claims(): Omit<SlotClaim, 'process'>[] {
    const { slot, command } = this.job;
    const own =
      slot === undefined ? [] : [{ slot, held: !this.#queued, command: oneLine(command.join(' ')) }];
    return [...own, ...this.#claims];
  }

  notePrinted(): void {
    this.#printed = true;
  }

  sample(table: ProcessTable | undefined): Stop | undefined {
    const elapsedMs = this.#lapMs();
    if (this.#queued) {
      this.#queuedMs += elapsedMs;
      return undefined;
    }
    const members = table ? this.started.processes.find(table) : [];
    this.#claims = claimsAmong(members, this.site.slotsFolder);
    this.#limitHolders(elapsedMs);
    // Holding and awaiting a slot is done by polling, which must not pass for work.
    const polling = new Set(this.#claims.map(({ process }) => process.pid));
    const working = members.filter(({ pid, parent }) => !polling.has(pid) && !polling.has(parent));
    const cpuMs = sum(working, 'cpuMs');
    const sample = {
      elapsedMs,
      cpuMs: Math.max(cpuMs - this.#cpuMs, 0),
      printed: this.#printed,
      awaitsSlot: this.#claims.some(({ held }) => !held),
      holdsSlot: this.#claims.some(({ held }) => held),
      memoryBytes: sum(working, 'memoryBytes'),
      processes: working.length - SCAFFOLDING[this.site.sandbox.level],
    };
    this.#cpuMs = cpuMs;
    this.#printed = false;
    this.#watch = observe(this.#watch, sample, this.job.limits);
    return verdict(this.#watch, this.job.limits);
  }

  #limitHolders(elapsedMs: number): void {
    const { slotHoldMs, graceMs } = this.site;
    const before = this.#heldMs;
    this.#heldMs = new Map();
    for (const { process } of this.#claims.filter(({ held }) => held)) {
      const earlierMs = before.get(process.pid);
      const heldMs = earlierMs === undefined ? 0 : earlierMs + elapsedMs;
      this.#heldMs.set(process.pid, heldMs);
      if (earlierMs === undefined || earlierMs > slotHoldMs || heldMs <= slotHoldMs) continue;
      // If a scan fails, the job's own time limit still ends the holder.
      endHolder(process, this.started.processes, graceMs).catch(() => undefined);
    }
  }

  #lapMs(): number {
    const lastMs = this.#sampledAtMs;
    this.#sampledAtMs = performance.now();
    return awakeMs(this.#sampledAtMs - lastMs);
  }
}

function sum(processes: ProcessInfo[], field: 'cpuMs' | 'memoryBytes'): number {
  return processes.reduce((total, info) => total + info[field], 0);
}
