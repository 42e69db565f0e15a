import { readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { fields } from '../../git/git.js';
import type { Repository } from '../../git/repository.js';
import { within } from '../storage/paths.js';
import { statsOf } from '../worktrees/untracked.js';

/** What a CLI or a package manager put among the settings. */
const NOT_SETTINGS = /(^|\/)(node_modules|\.venv|__pycache__|\.git|\.claude\/worktrees)$/;
/** In an instruction file, `@path` brings in another file. */
const IMPORT = /(?<=^|\s)@([^\s`]*[^\s`.,;:)])/g;
const MAX_INSTRUCTIONS_BYTES = 1024 * 1024;
export const MAX_AGENT_FILES = 5000;

/**
 * The checkout's untracked files and folders that have one of these names, ignored or not, with the untracked files
 * that they link to or import. Paths are relative. It stops one past `MAX_AGENT_FILES`.
 */
export async function findAgentFiles({ git, root }: Repository, names: string[]): Promise<string[]> {
  // `--directory` names a wholly untracked folder without entering it, so `node_modules` is not searched.
  const listed = fields(await git.run(['ls-files', '-z', '--others', '--directory']));
  const untracked = new Set(listed.map((path) => path.replace(/\/$/, '')));
  const isUntracked = (path: string): boolean =>
    path !== '.' && (untracked.has(path) || isUntracked(dirname(path)));

  // A set's iteration reaches what is added during it.
  const queue = new Set([
    ...names,
    ...[...untracked].filter((path) => path.split('/').some((part) => names.includes(part))),
  ]);
  const found: string[] = [];
  for (const path of queue) {
    const stats = statsOf(join(root, path));
    if (!stats || NOT_SETTINGS.test(path)) continue;
    if (!stats.isDirectory() && isUntracked(path) && found.push(path) > MAX_AGENT_FILES) break;
    for (const next of namedBy(join(root, path))) {
      const inside = within(root, next);
      if (inside) queue.add(inside);
    }
  }
  return found;
}

/** A folder's entries, a link's target, or the files that instructions import. */
function namedBy(path: string): string[] {
  try {
    const stats = statsOf(path);
    if (stats?.isDirectory()) return readdirSync(path).map((name) => join(path, name));
    if (stats?.isSymbolicLink()) return [resolve(dirname(path), readlinkSync(path))];
    if (!stats?.isFile() || !basename(path).endsWith('.md') || stats.size > MAX_INSTRUCTIONS_BYTES) return [];
    return [...readFileSync(path, 'utf8').matchAll(IMPORT)]
      .map(([, target = '']) => resolve(dirname(path), target))
      .filter((target) => statsOf(target) && statSync(target, { throwIfNoEntry: false })?.isFile());
  } catch {
    // What cannot be read is of no use to the user's own CLI either.
    return [];
  }
}
