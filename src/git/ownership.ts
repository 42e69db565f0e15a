// A copy of a repository has the original's records of its worktrees, so those cannot tell whose a worktree is.
// The worktree's own `.git` can.
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { linkedWorktrees, type Repository, readText } from './repository.js';

/** Whether another repository has the worktree at `path`. Not so if this repository has merely been moved. */
export function isOfAnotherRepository({ commonDir }: Pick<Repository, 'commonDir'>, path: string): boolean {
  const owner = commonDirOf(path);
  if (owner === undefined || !existsSync(owner) || realpathSync(owner) === realpathSync(commonDir))
    return false;
  return linkedWorktrees({ commonDir: owner }).some((linked) => linked.path === path);
}

function commonDirOf(path: string): string | undefined {
  const record = /^gitdir: (.+)/.exec(readText(join(path, '.git')) ?? '')?.[1];
  if (record !== undefined) return resolve(path, record, '../..');
  const objects = readText(join(path, '.git/objects/info/alternates'))?.split('\n')[0];
  return objects ? dirname(objects) : undefined;
}
