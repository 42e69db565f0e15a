import { readFileSync, readlinkSync, type Stats } from 'node:fs';
import { basename, join } from 'node:path';
import { groupBy } from '../../base/group-by.js';
import { isUnder, pathMatcher, prefixesOf } from '../../base/path-globs.js';
import { err, ok, type Result } from '../../base/result.js';
import type { Settings } from '../../config/settings.js';
import type { Worktree } from '../../git/worktree.js';
import { pacer } from '../worktrees/pace.js';
import type { SetupFacts } from '../worktrees/setup-record.js';
import { type Entry, Keep, listEntries, statsOf } from '../worktrees/untracked.js';
import type { InstalledFile } from './copy-files.js';

/** A larger file is not searched for its worktree's path. */
const MAX_SEARCHED_BYTES = 16 * 1024 * 1024;

/** A set-up that has just passed. */
export interface FinishedSetup {
  worktree: Worktree;
  facts: SetupFacts;
  /** The worktree's first port. */
  port: number;
  startedAt: number;
}

/**
 * All that the set-up made, since a worktree with only a part of it would not be set up. Under `share`, the worktree's
 * path can be replaced. Anything else that is particular to the worktree is the error.
 */
export async function listInstall(
  settings: Pick<Settings, 'setupShare' | 'keep'>,
  setup: FinishedSetup,
): Promise<Result<InstalledFile[], string>> {
  const { worktree, facts } = setup;
  const isShared = pathMatcher(settings.setupShare);
  const entries = await madeEntries(settings, setup, isShared);
  const isInStore = await storeLinksAmong(worktree, entries);
  const pace = pacer();
  const files: InstalledFile[] = [];
  for (const entry of entries) {
    await pace();
    const { path, stats } = entry;
    const isStored = isInStore(stats);
    const content = isStored && isShared(path) ? undefined : contentOf(worktree, entry);
    if (!isShared(path) && isParticular(content, setup)) return err(path);
    const kind = kindOf(stats, content?.includes(worktree.path) === true && !content.includes(0), isStored);
    files.push({ path, kind, mode: stats.mode, size: stats.size, mtimeMs: stats.mtimeMs });
  }
  const edit = facts.edits.find((path) => {
    const stats = statsOf(join(worktree.path, path));
    return stats && isParticular(contentOf(worktree, { path, stats }), setup);
  });
  return edit === undefined ? ok(files) : err(edit);
}

function kindOf(stats: Stats, namesWorktree: boolean, isStored: boolean): InstalledFile['kind'] {
  if (stats.isDirectory()) return 'folder';
  if (stats.isSymbolicLink()) return 'symlink';
  if (namesWorktree) return 'bound';
  return isStored ? 'linked' : 'file';
}

/** A kept cache that the set-up did not write to is no part of it. Sockets and pipes are left out too. */
async function madeEntries(
  { keep }: Pick<Settings, 'keep'>,
  { worktree, facts, startedAt }: FinishedSetup,
  isShared: (path: string) => boolean,
): Promise<Entry[]> {
  const all = await listEntries({ root: worktree.path, paths: await worktree.listUntracked() }, new Keep([]));
  const stamps = new Map(facts.outputs);
  const caches = facts.outputs.flatMap(([path, stamp]) => (stamp === 'kept' ? path : []));
  const written = all.filter(({ stats }) => stats.mtimeMs >= startedAt);
  const made = new Set(
    caches.filter((cache) => isShared(cache) || written.some(({ path }) => isUnder(path, cache))),
  );
  const isKept = new Keep(keep).matches;
  return all
    .filter(({ stats }) => stats.isFile() || stats.isDirectory() || stats.isSymbolicLink())
    .filter(({ path }) =>
      isKept(path) ? prefixesOf(path).some((prefix) => made.has(prefix)) : stamps.has(path),
    );
}

/** A hard link leads to a package store unless all its names are in the install, or one is a file of the project's. */
async function storeLinksAmong(worktree: Worktree, entries: Entry[]): Promise<(stats: Stats) => boolean> {
  const linked = entries.filter(({ stats }) => stats.isFile() && stats.nlink > 1);
  const names = groupBy(linked, ({ stats }) => stats.ino);
  const tracked = linked.length > 0 ? await worktree.listTracked() : [];
  const own = new Set(tracked.map((path) => statsOf(join(worktree.path, path))?.ino));
  return ({ ino, nlink }) => nlink > (names.get(ino)?.length ?? nlink) && !own.has(ino);
}

function contentOf(worktree: Worktree, { path, stats }: Omit<Entry, 'isKept'>): Buffer | undefined {
  const file = join(worktree.path, path);
  if (stats.isSymbolicLink()) return readlinkSync(file, 'buffer');
  return stats.isFile() && stats.size <= MAX_SEARCHED_BYTES ? readFileSync(file) : undefined;
}

/** Whether it names the worktree, or one of its ten ports. */
function isParticular(content: Buffer | undefined, { worktree, port }: FinishedSetup): boolean {
  if (!content) return false;
  if (content.includes(basename(worktree.path))) return true;
  const ports = Array.from({ length: 10 }, (_, offset) => port + offset);
  return !content.includes(0) && new RegExp(`\\b(${ports.join('|')})\\b`).test(content.toString('latin1'));
}
