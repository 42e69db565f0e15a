import { type ChildProcess, type ForkOptions, fork } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { assetPath } from '../../base/asset-path.js';
import { UserError } from '../../base/user-error.js';
import { type Holder, lockHolder } from '../../engine/control/lock.js';
import type { Paths } from '../../engine/storage/paths.js';
import type { RunFlags } from '../run/flags.js';

/** What the command hands the keeper, and the keeper the engine. The folder and environment are the process's own. */
export interface Order {
  flags: RunFlags;
  paths: Paths;
  /** The engine takes over from one that died. */
  isRestart: boolean;
}

const failureSchema = z.object({ problem: z.string(), remedy: z.string(), isOurFault: z.boolean() });
export type Failure = z.infer<typeof failureSchema>;

/** What the engine tells the keeper. The first of them goes on to the command. */
export type Report =
  | { type: 'started'; facts: string[] }
  | { type: 'ended'; exitCode: number }
  | { type: 'failed'; failure: Failure };

export type Role = 'keeper' | 'engine';

export function launch(role: Role, order: Order, options: ForkOptions): ChildProcess {
  return fork(assetPath('dist/cli/background/main.js'), [role, JSON.stringify(order)], {
    execArgv: [],
    ...options,
  });
}

/** Whoever started us may be gone, which is no reason to stop. */
export function tellParent(report: Report): Promise<void> {
  return new Promise((resolve) => {
    if (process.send && process.connected) process.send(report, () => resolve());
    else resolve();
  });
}

export function failureOf(error: unknown): Failure {
  if (error instanceof UserError) return { problem: error.problem, remedy: error.remedy, isOurFault: false };
  const problem = error instanceof Error ? (error.stack ?? error.message) : String(error);
  return { problem, remedy: 'Nothing is lost: the same command carries on.', isOurFault: true };
}

/** The keeper has a lock of its own, which tells viewers that a missing engine is coming back. */
export function keeperFolder({ store }: Paths): string {
  return join(store, 'keeper');
}

export function liveKeeper(paths: Paths): Holder | undefined {
  return lockHolder(keeperFolder(paths));
}

/** It passes the signal on to its engine, and starts no other. Returns whether there was one. */
export function stopKeeper(paths: Paths): boolean {
  const keeper = liveKeeper(paths);
  try {
    return keeper !== undefined && process.kill(keeper.pid, 'SIGTERM');
  } catch {
    return false;
  }
}

export function isRunAlive(paths: Paths): boolean {
  return (lockHolder(paths.store) ?? liveKeeper(paths)) !== undefined;
}

export function engineLog({ logs }: Paths): string {
  return join(logs, 'engine.log');
}

/** Why the keeper gave up, for viewers: by then nobody reads its output. */
export function leaveFailure(paths: Paths, failure: Failure | undefined): void {
  if (failure) writeFileSync(failurePath(paths), JSON.stringify({ ...failure, at: Date.now() }));
  else rmSync(failurePath(paths), { force: true });
}

export function failureSince(paths: Paths, since: number): Failure | undefined {
  try {
    const failure = failureSchema
      .extend({ at: z.number() })
      .parse(JSON.parse(readFileSync(failurePath(paths), 'utf8')));
    return failure.at >= since ? failure : undefined;
  } catch {
    return undefined;
  }
}

function failurePath(paths: Paths): string {
  return join(keeperFolder(paths), 'failure.json');
}
