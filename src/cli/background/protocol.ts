import { type ChildProcess, type ForkOptions, fork } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { assetPath } from '../../base/asset-path.js';
import { UserError } from '../../base/user-error.js';
import { restarterFolder } from '../../engine/control/liveness.js';
import type { Paths } from '../../engine/storage/paths.js';
import { explainFailure, OutsideError } from '../failure.js';
import type { RunFlags } from '../run/flags.js';

/**
 * What the command passes to the restarter, and the restarter to the engine. The folder and environment are the
 * process's own.
 */
export interface StartRequest {
  flags: RunFlags;
  paths: Paths;
  /** The engine takes over from one that died. */
  isRestart: boolean;
}

const fatalErrorSchema = z.object({
  problem: z.string(),
  remedy: z.string(),
  isOurFault: z.boolean(),
  /** The cause is outside the program, and may be gone after a restart. */
  mayPass: z.boolean().optional(),
});
export type FatalError = z.infer<typeof fatalErrorSchema>;

/** What the engine tells the restarter. The first message is forwarded to the command. */
export type StatusMessage =
  | { type: 'started'; facts: string[] }
  | { type: 'ended'; exitCode: number }
  | { type: 'failed'; failure: FatalError };

/** Sent all the while by an engine whose event loop turns. `limitMs` is how long a silence means that it hangs. */
export interface Pulse {
  type: 'pulse';
  limitMs?: number;
}

/** `keeper` is the restarter. The name stays, because it is the process's title in `ps`. */
export type ProcessRole = 'keeper' | 'engine';

export function launch(role: ProcessRole, request: StartRequest, options: ForkOptions): ChildProcess {
  return fork(assetPath('dist/cli/background/main.js'), [role, JSON.stringify(request)], {
    execArgv: [],
    ...options,
  });
}

/** Whoever started us may be gone, which is no reason to stop. */
export function tellParent(report: StatusMessage | Pulse): Promise<void> {
  return new Promise((resolve) => {
    if (process.send && process.connected) process.send(report, () => resolve());
    else resolve();
  });
}

export function fatalErrorOf(cause: unknown): FatalError {
  const error = explainFailure(cause);
  if (error instanceof UserError)
    return {
      problem: error.problem,
      remedy: error.remedy,
      isOurFault: false,
      mayPass: error instanceof OutsideError,
    };
  const problem = error instanceof Error ? (error.stack ?? error.message) : String(error);
  return { problem, remedy: 'Nothing is lost: the same command carries on.', isOurFault: true };
}

export function engineLog({ logs }: Paths): string {
  return join(logs, 'engine.log');
}

/** Saves why the restarter gave up, for viewers to show, since nobody reads its output by then. */
export function saveFailure(paths: Paths, failure: FatalError | undefined): void {
  if (failure) writeFileSync(failurePath(paths), JSON.stringify({ ...failure, at: Date.now() }));
  else rmSync(failurePath(paths), { force: true });
}

export function failureSince(paths: Paths, since: number): FatalError | undefined {
  try {
    const failure = fatalErrorSchema
      .extend({ at: z.number() })
      .parse(JSON.parse(readFileSync(failurePath(paths), 'utf8')));
    return failure.at >= since ? failure : undefined;
  } catch {
    return undefined;
  }
}

function failurePath(paths: Paths): string {
  return join(restarterFolder(paths), 'failure.json');
}
