import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execaSync } from 'execa';
import { cleanText } from '../../base/encoding.js';

/** The text of a file in the project's folder. For detection, one that can't be read isn't there. */
export function projectFile(folder: string, name: string): string | undefined {
  try {
    return cleanText(readFileSync(join(folder, name)));
  } catch {
    return undefined;
  }
}

export function hasFile(folder: string, ...names: string[]): boolean {
  return names.some((name) => existsSync(join(folder, name)));
}

export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch {
    return [];
  }
}

/** The folders above a project, nearest first, up to the repository's top. None outside a repository. */
export function foldersAbove(folder: string): string[] {
  const above: string[] = [];
  for (let current = folder; !hasFile(current, '.git'); current = dirname(current)) {
    if (dirname(current) === current) return [];
    above.push(dirname(current));
  }
  return above;
}

/** A lock file that git doesn't track is absent from worktrees, where a frozen install would then fail. */
export function reachesWorktrees(folder: string, lockFiles: string[]): boolean {
  const present = lockFiles.filter((name) => hasFile(folder, name));
  if (present.length === 0) return false;
  const untracked = execaSync('git', ['ls-files', '--others', '--', ...present], {
    cwd: folder,
    lines: true,
    reject: false,
    timeout: 10_000,
  });
  return untracked.failed || untracked.stdout.length < present.length;
}
