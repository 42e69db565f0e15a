import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Paths } from '../storage/paths.js';
import { type Holder, LockHeldError, lockHolder } from './lock.js';

const POLL_MS = 50;
const START_TIMEOUT_MS = 30_000;
const STOP_TIMEOUT_MS = 120_000;

/** The restarter holds a lock of its own here, which tells viewers that a dead engine is coming back. */
export function restarterFolder({ store }: Paths): string {
  // Other versions look for the lock under this name.
  return join(store, 'keeper');
}

export function liveRestarter(paths: Paths): Holder | undefined {
  return lockHolder(restarterFolder(paths));
}

export function hasSupervisor({ store }: Paths): boolean {
  return lockHolder(store) !== undefined;
}

/** Also true while the restarter is between two engines. */
export function isRunAlive(paths: Paths): boolean {
  return hasSupervisor(paths) || liveRestarter(paths) !== undefined;
}

/** Checks the lock before and after `read`, so that a run which ends or starts meanwhile is not taken for dead. */
export function readWithLiveness<Value>(paths: Paths, read: () => Value): [value: Value, isAlive: boolean] {
  const wasAlive = hasSupervisor(paths);
  const value = read();
  return [value, wasAlive || hasSupervisor(paths)];
}

/**
 * The live supervisor, or undefined with no run alive. One that is starting or being restarted has no socket yet, so
 * this waits for it, and throws if none appears.
 */
export async function reachableHolder(paths: Paths): Promise<(Holder & { socket: string }) | undefined> {
  await waitUntil(
    () => lockHolder(paths.store)?.socket !== undefined || !isRunAlive(paths),
    START_TIMEOUT_MS,
  );
  const holder = lockHolder(paths.store) ?? liveRestarter(paths);
  if (!holder) return undefined;
  if (!holder.socket) throw new LockHeldError(holder);
  return { ...holder, socket: holder.socket };
}

/** The restarter passes the signal on to its engine, and starts no other. Returns whether there was a restarter. */
export function stopRestarter(paths: Paths): boolean {
  const restarter = liveRestarter(paths);
  try {
    return restarter !== undefined && process.kill(restarter.pid, 'SIGTERM');
  } catch {
    return false;
  }
}

/** Waits until none of `pids` holds the run's lock or the restarter's. Returns false if that takes too long. */
export function waitForRelease(paths: Paths, pids: readonly number[]): Promise<boolean> {
  const isReleased = (holder: Holder | undefined): boolean => !holder || !pids.includes(holder.pid);
  return waitUntil(
    () => isReleased(lockHolder(paths.store)) && isReleased(liveRestarter(paths)),
    STOP_TIMEOUT_MS,
  );
}

async function waitUntil(isDone: () => boolean, timeoutMs: number): Promise<boolean> {
  const deadline = performance.now() + timeoutMs;
  while (!isDone()) {
    if (performance.now() >= deadline) return false;
    await sleep(POLL_MS);
  }
  return true;
}
