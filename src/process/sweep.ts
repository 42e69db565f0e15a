import { setTimeout } from 'node:timers/promises';
import { startOf } from './table/proc.js';
import { type ProcessTable, scan } from './table/scan.js';
import type { ProcessInfo } from './table/types.js';

/** A process stuck in the kernel, on a dead network mount for one, outlasts SIGKILL. */
const GIVE_UP_MS = 5000;
const MAX_PAUSE_MS = 50;

/** Kills what `find` finds, until it finds no more. Returns how many processes that was. */
export async function sweep(find: (table: ProcessTable) => ProcessInfo[]): Promise<number> {
  const killed = new Set<number>();
  const deadlineMs = performance.now() + GIVE_UP_MS;
  for (let pauseMs = 1; performance.now() < deadlineMs; pauseMs = Math.min(pauseMs * 2, MAX_PAUSE_MS)) {
    const table = await scan().catch(() => undefined);
    if (table) {
      const reached = find(table).filter((info) => killWithGroup(info));
      if (reached.length === 0) break;
      for (const { pid } of reached) killed.add(pid);
    }
    await setTimeout(pauseMs);
  }
  return killed.size;
}

/** Waits until these have ended, or the time is up. Returns those that still live. */
export function awaitEnd(processes: ProcessInfo[], withinMs: number): Promise<ProcessInfo[]> {
  return awaitNone(processes, () => true, withinMs);
}

/** Waits until each of these has ended or no longer `matches`, or the time is up. Returns those that are left. */
export async function awaitNone(
  processes: ProcessInfo[],
  matches: (info: ProcessInfo) => boolean,
  withinMs: number,
): Promise<ProcessInfo[]> {
  const deadlineMs = performance.now() + withinMs;
  let left = processes;
  for (
    let pauseMs = 5;
    left.length > 0 && performance.now() < deadlineMs;
    pauseMs = Math.min(pauseMs * 2, MAX_PAUSE_MS)
  ) {
    await setTimeout(pauseMs);
    left = (await scan()).survivorsOf(left).filter(matches);
  }
  return left;
}

/** Signals a process of a recent scan, unless its pid has passed to another since. */
export function signalProcess(info: ProcessInfo, signal: NodeJS.Signals): void {
  if (!isReplaced(info)) sendSignal(info.pid, signal);
}

/**
 * The kernel kills a group in one step, which a loop that forks cannot outrun. False if the process is not ours to
 * kill.
 */
function killWithGroup(info: ProcessInfo): boolean {
  // The process may have forked just before it ended. Counting it as killed forces one more scan.
  if (isReplaced(info)) return true;
  if (info.group === info.pid) sendSignal(-info.pid, 'SIGKILL');
  return sendSignal(info.pid, 'SIGKILL');
}

function isReplaced({ pid, started }: ProcessInfo): boolean {
  return process.platform === 'linux' && startOf(pid) !== started;
}

/** False if it is not permitted, as after `sudo`. */
export function sendSignal(pid: number, signal: NodeJS.Signals): boolean {
  try {
    return process.kill(pid, signal);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}
