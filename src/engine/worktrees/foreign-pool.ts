import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isOfAnotherRepository } from '../../git/ownership.js';
import type { Repository } from '../../git/repository.js';
import { parseWorktreeName } from './lease.js';

/** The fleet's folders in `pool`. */
export function foldersIn(pool: string): string[] {
  const names = existsSync(pool) ? readdirSync(pool) : [];
  return names.filter((name) => parseWorktreeName(name)).map((name) => join(pool, name));
}

/** Whether another repository, such as the one that this was copied from, keeps its worktrees in `pool`. */
export function isForeignPool(repository: Repository, pool: string): boolean {
  // An agent may have deleted its `.git`. In the default place, the gates' worktrees beside it still tell.
  const beside = basename(pool) === 'workers' ? foldersIn(join(dirname(pool), 'gates')) : [];
  return [...foldersIn(pool), ...beside].some((path) => isOfAnotherRepository(repository, path));
}
