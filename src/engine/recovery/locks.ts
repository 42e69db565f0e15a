import { rmSync, type Stats, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { looseFleetRefs } from '../../git/damage.js';
import { GitError } from '../../git/git.js';
import type { Repository } from '../../git/repository.js';
import { mayGitHoldLock } from './live-git.js';

/** Longer than an editor's built-in git, which is no process to be found, holds a lock. */
const STALE_LOCK_MS = 2000;

/** The locks that stand in the way of the fleet's own refs. */
export function fleetRefLocks(repository: Repository): string[] {
  const own = looseFleetRefs(repository).filter((name) => name.endsWith('.lock'));
  return [...own, 'packed-refs.new', 'packed-refs.lock'].map((name) => join(repository.commonDir, name));
}

/** The locks that a fast-forward of `branch` takes, in the checkout whose git folder is `gitDir`. */
export function fastForwardLocks({ commonDir }: Repository, gitDir: string, branch: string): string[] {
  const inCheckout = ['index.lock', 'HEAD.lock', 'ORIG_HEAD.lock'].map((name) => join(gitDir, name));
  return [...inCheckout, join(commonDir, `refs/heads/${branch}.lock`)];
}

/** Removes those of `locks` that a dead git left, and returns them. */
export async function clearStaleLocks(repository: Repository, locks: string[]): Promise<string[]> {
  const found = locks.flatMap((path) => {
    const stats = statsOf(path);
    return stats ? { path, stats } : [];
  });
  if (found.length === 0) return [];
  const ageMs = Date.now() - Math.max(...found.map(({ stats }) => stats.mtimeMs));
  await sleep(Math.max(0, Math.min(STALE_LOCK_MS - ageMs, STALE_LOCK_MS)));
  if (await mayGitHoldLock(repository)) return [];

  const user = process.getuid?.();
  const stale = found.filter(({ path, stats }) => {
    const now = statsOf(path);
    // Only root can see where another user's git is at work.
    return now?.ino === stats.ino && now.ctimeMs === stats.ctimeMs && (user === 0 || user === stats.uid);
  });
  for (const { path } of stale) rmSync(path, { force: true });
  return stale.map(({ path }) => path);
}

function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    // With reftable, `refs/heads` is a file.
    return undefined;
  }
}

/** A git that dies mid-run leaves its locks too, as does one that was alive at the start. */
export async function despiteStaleLocks<Value>(
  repository: Repository,
  moveRefs: () => Promise<Value>,
): Promise<Value> {
  try {
    return await moveRefs();
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    await clearStaleLocks(repository, fleetRefLocks(repository));
    return moveRefs();
  }
}
