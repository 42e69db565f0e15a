import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { MAX_WORKERS } from '../../core/run/commands.js';
import type { LogFile } from '../storage/log-file.js';
import type { Paths } from '../storage/paths.js';

const PORTS_PER_WORKTREE = 10;

/** What a worktree is for. The first three are numbered from 1. */
export type WorktreeRole =
  { kind: 'worker' | 'gate' | 'trial'; number: number } | { kind: 'scheduler' | 'doctor' };

/** One job's use of a worktree. */
export interface WorktreeLease {
  /** Names the job in the fleet view and in slot listings. */
  label: string;
  path: string;
  /** Added to the `ports` setting, it gives the first port that is this worktree's alone. */
  portOffset: number;
  env?: Record<string, string>;
  log: LogFile;
  signal: AbortSignal;
  /** Do not overwrite the copied files, which the agent may have edited. */
  keepsCopies?: boolean;
  onSlotWait?(waitedMs: number): void;
}

/** The folder and the ports of a worktree. */
export function locateWorktree(
  { workers, gates }: Paths,
  role: WorktreeRole,
): Pick<WorktreeLease, 'path' | 'portOffset'> {
  const at = (pool: string, name: string, block: number): ReturnType<typeof locateWorktree> => ({
    path: join(pool, name),
    portOffset: block * PORTS_PER_WORKTREE,
  });
  switch (role.kind) {
    case 'worker':
      return at(workers, `worker-${role.number}`, role.number - 1);
    case 'gate':
      return at(gates, `gate-${role.number}`, MAX_WORKERS + role.number - 1);
    case 'doctor':
      return at(gates, 'gate-doctor', MAX_WORKERS);
    case 'scheduler':
      return at(gates, 'gate-0', 2 * MAX_WORKERS);
    case 'trial':
      return at(gates, `trial-${role.number}`, 2 * MAX_WORKERS + role.number);
  }
}

/** Where the user resolves a conflict with this commit. */
export function conflictPath({ conflicts }: Paths, theirs: string): string {
  return join(conflicts, `conflict-${theirs.slice(0, 12)}`);
}

/** Where the user works on an item that they took. An id may hold characters that a path cannot. */
export function takenPath({ conflicts }: Paths, run: string, item: string): string {
  const hash = createHash('sha256').update(`${run} ${item}`).digest('hex').slice(0, 12);
  return join(conflicts, `taken-${hash}-${item.replace(/\W+/g, '-').slice(0, 32)}`);
}

/** `isSetAside`: it is out of the pool, and may hold files that no ref does. Undefined for a name that is not ours. */
export function parseWorktreeName(name: string): { isWorker: boolean; isSetAside: boolean } | undefined {
  if (/^(conflict|taken)-\w{12}/.test(name)) return { isWorker: false, isSetAside: true };
  const match = /^(?:(?:worker|gate|trial)-\d+|gate-doctor)(\.(?:kept|lost|nested)-.*)?$/.exec(name);
  return match ? { isWorker: name.startsWith('worker'), isSetAside: match[1] !== undefined } : undefined;
}
