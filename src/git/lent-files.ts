import { appendFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Worktree } from './worktree.js';

const recordOf = ({ gitDir }: Worktree): string => join(gitDir, 'supervise-lent');

/** Notes the user's files that are about to be put in a worktree, so that no commit takes them, even after a crash. */
export function recordLentFiles(worktree: Worktree, paths: string[]): void {
  writeFileSync(recordOf(worktree), paths.join('\0'), { flush: paths.length > 0 });
  const info = join(worktree.jobRepository.gitDir, 'info');
  mkdirSync(info, { recursive: true });
  const rules = paths.map((path) => `\n/${path.replace(/[\\*?[ ]/g, '\\$&').replaceAll('\n', '?')}`);
  appendFileSync(join(info, 'exclude'), `${rules.join('')}\n`);
}

export function forgetLentFiles(worktree: Worktree): void {
  rmSync(recordOf(worktree), { force: true });
}

export function lentFiles(worktree: Worktree): Set<string> {
  try {
    return new Set(readFileSync(recordOf(worktree), 'utf8').split('\0'));
  } catch {
    return new Set();
  }
}
