import { chmodSync, lstatSync, readdirSync, rmSync, type Stats, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathMatcher } from '../../base/path-globs.js';
import { pacer } from './pace.js';

const OWNER_ALL = 0o700;

/** The `keep` setting. */
export class Keep {
  readonly matches: (path: string) => boolean;
  /** No exception lies deeper than this many folders. */
  private readonly exceptionDepth: number;

  constructor(globs: string[]) {
    this.matches = globs.length > 0 ? pathMatcher(globs) : () => false;
    const exceptions = globs.filter((glob) => glob.startsWith('!'));
    this.exceptionDepth = Math.max(
      0,
      ...exceptions.map((glob) => (glob.includes('**') ? Number.POSITIVE_INFINITY : depthOf(glob))),
    );
  }

  /** For a path that matches: whether all that it holds does too. */
  isWhole(path: string): boolean {
    return depthOf(path) >= this.exceptionDepth;
  }
}

/** What `Worktree.checkOut` lists: paths from `root`, where a folder stands for all that it holds. */
export interface Untracked {
  root: string;
  paths: string[];
}

export interface Entry {
  path: string;
  stats: Stats;
  isKept: boolean;
}

/**
 * Removes every untracked file and folder that `keep` does not match and `isWanted` turns down. A folder stays if
 * anything in it does. Returns the outermost paths that stayed because of `keep`.
 */
export async function sweep(
  { root, paths }: Untracked,
  keep: Keep,
  isWanted: (entry: Entry) => boolean,
): Promise<string[]> {
  const pace = pacer();
  const kept: string[] = [];
  const stays = async (path: string, isParentKept: boolean): Promise<boolean> => {
    await pace();
    const file = join(root, path);
    const stats = statsOf(file);
    if (!stats) return false;
    const isKept = keep.matches(path);
    if (isKept && !isParentKept) kept.push(path);
    let isStaying = isWanted({ path, stats, isKept }) || isKept;
    if (!stats.isDirectory()) {
      if (!isStaying) unlinkSync(file);
      return isStaying;
    }
    if (isKept && keep.isWhole(path)) return true;

    // Go's module cache, for one, is made of read-only folders.
    const isLocked = (stats.mode & OWNER_ALL) !== OWNER_ALL;
    if (isLocked) chmodSync(file, stats.mode | OWNER_ALL);
    for (const name of readdirSync(file)) if (await stays(`${path}/${name}`, isKept)) isStaying = true;
    if (!isStaying) rmSync(file, { recursive: true });
    else if (isLocked) chmodSync(file, stats.mode);
    return isStaying;
  };
  for (const path of paths) await stays(path.replace(/\/$/, ''), false);
  return kept;
}

/** Every untracked file and folder, but for what lies deep inside a kept one. */
export async function listEntries(untracked: Untracked, keep: Keep): Promise<Entry[]> {
  const entries: Entry[] = [];
  await sweep(untracked, keep, (entry) => entries.push(entry) > 0);
  return entries;
}

/** Differs once the file has been written or replaced. */
export function stampOf({ stats, isKept }: Omit<Entry, 'path'>): string {
  if (isKept) return 'kept';
  // Not the ctime: pnpm's files are hard links, and each install in another worktree changes theirs.
  return stats.isDirectory() ? 'folder' : `${stats.mode} ${stats.size} ${stats.mtimeMs} ${stats.ino}`;
}

/** Of the link itself. Undefined also where a file stands in the place of one of its folders. */
export function statsOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOTDIR') return undefined;
    throw error;
  }
}

function depthOf(path: string): number {
  return path.split('/').length;
}
