import { formatDuration } from '../base/text.js';
import type { Stop } from '../core/attempts/stop-reason.js';

/** A longer gap between samples means that the machine slept, or that we were suspended. */
const MAX_GAP_MS = 2000;
/** An idle CLI's timers use a percent or two of a core. */
const BUSY_CPU_SHARE = 0.05;
const MAX_CPU_WINDOW_MS = 10_000;

export interface JobLimits {
  startupMs?: number;
  silenceMs?: number;
  /** A check is hung once it has run for `afterMs`, and printed nothing new for `stalledMs`, however busy it is. */
  hang?: { afterMs: number; stalledMs: number };
  timeMs: number;
  outputBytes: number;
  memoryBytes: number;
  processes: number;
}

/** What a job did since the last sample, and what it holds now. */
export interface Sample {
  elapsedMs: number;
  cpuMs: number;
  printed: boolean;
  /** What it printed was more than a repeat. */
  progressed: boolean;
  awaitsSlot: boolean;
  holdsSlot: boolean;
  memoryBytes: number;
  processes: number;
}

export interface LimitTracker {
  runMs: number;
  slotWaitMs: number;
  silentMs: number;
  stalledMs: number;
  hasPrinted: boolean;
  /** CPU use is judged over a window, because the kernel counts it in coarse ticks. */
  window: { elapsedMs: number; cpuMs: number };
  memoryBytes: number;
  processes: number;
}

export const NEW_TRACKER: LimitTracker = {
  runMs: 0,
  slotWaitMs: 0,
  silentMs: 0,
  stalledMs: 0,
  hasPrinted: false,
  window: { elapsedMs: 0, cpuMs: 0 },
  memoryBytes: 0,
  processes: 0,
};

export function observe(tracker: LimitTracker, sample: Sample, limits: JobLimits): LimitTracker {
  const elapsedMs = awakeMs(sample.elapsedMs);
  const window = {
    elapsedMs: tracker.window.elapsedMs + elapsedMs,
    cpuMs: tracker.window.cpuMs + sample.cpuMs,
  };
  const windowMs = Math.min((limits.silenceMs ?? Infinity) / 2, MAX_CPU_WINDOW_MS);
  const busy = window.cpuMs >= BUSY_CPU_SHARE * Math.max(windowMs, window.elapsedMs);
  // A job that also holds a slot is at work. Otherwise, one that always had a command queued would never end.
  const blocked = sample.awaitsSlot && !sample.holdsSlot;
  return {
    runMs: tracker.runMs + (blocked ? 0 : elapsedMs),
    slotWaitMs: tracker.slotWaitMs + (blocked ? elapsedMs : 0),
    silentMs: sample.printed || sample.awaitsSlot || busy ? 0 : tracker.silentMs + elapsedMs,
    stalledMs: sample.progressed || blocked ? 0 : tracker.stalledMs + elapsedMs,
    hasPrinted: tracker.hasPrinted || sample.printed,
    window: busy || window.elapsedMs >= windowMs ? NEW_TRACKER.window : window,
    memoryBytes: sample.memoryBytes,
    processes: sample.processes,
  };
}

/** The limit that the job has passed, if any. */
export function exceededLimit(tracker: LimitTracker, limits: JobLimits): Stop | undefined {
  const { startupMs = Infinity, silenceMs = Infinity, timeMs, hang, memoryBytes, processes } = limits;
  if (tracker.processes > processes) {
    return {
      kind: 'processes',
      reason: `ran ${tracker.processes} processes at once, over the limit of ${processes}`,
    };
  }
  if (tracker.memoryBytes > memoryBytes) {
    const used = formatBytes(tracker.memoryBytes);
    return {
      kind: 'memory',
      reason: `used ${used} of memory, over the limit of ${formatBytes(memoryBytes)}`,
    };
  }
  if (!tracker.hasPrinted && tracker.runMs >= startupMs) {
    return { kind: 'startup', reason: `printed nothing in its first ${formatDuration(startupMs)}` };
  }
  if (tracker.silentMs >= silenceMs)
    return { kind: 'silence', reason: `printed nothing for ${formatDuration(silenceMs)}` };
  if (tracker.runMs >= timeMs) return { kind: 'time', reason: `ran for more than ${formatDuration(timeMs)}` };
  if (hang && tracker.runMs >= hang.afterMs && tracker.stalledMs >= hang.stalledMs) {
    const stalled = `printed nothing new for ${formatDuration(hang.stalledMs)} (limits.commandTime)`;
    return {
      kind: 'time',
      reason: `seemed hung: it ran far longer than the gates usually do, and ${stalled}`,
    };
  }
  return undefined;
}

/** Separate from `exceededLimit`, because a flood of output must be stopped before the next sample. */
export function exceededOutputLimit(printedBytes: number, limits: JobLimits): Stop | undefined {
  if (printedBytes <= limits.outputBytes) return undefined;
  return { kind: 'output', reason: `printed more than ${formatBytes(limits.outputBytes)}` };
}

/** The part of a gap between two samples that counts against a limit. */
export function awakeMs(elapsedMs: number): number {
  return Math.min(elapsedMs, MAX_GAP_MS);
}

function formatBytes(bytes: number): string {
  const units = ['bytes', 'KiB', 'MiB', 'GiB'];
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${units[power]}`;
}
