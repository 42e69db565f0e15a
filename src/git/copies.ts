import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fields } from './git.js';
import type { Repository } from './repository.js';

const INCLUDE_FILE = '.worktreeinclude';

/** The untracked files that worktrees need: those under `patterns`, and those that a `.worktreeinclude` lists. */
export async function findCopies(
  repository: Repository,
  patterns: string[],
  folder = '.',
): Promise<string[]> {
  const hasList = ['.', folder].some((each) => existsSync(join(repository.root, each, INCLUDE_FILE)));
  const list = folder === '.' ? `--exclude-from=${INCLUDE_FILE}` : `--exclude-per-directory=${INCLUDE_FILE}`;
  const included = hasList ? await untracked(repository, ['--ignored', list]) : [];
  const named = [...included, ...(await untrackedUnder(repository, patterns))];
  return [...new Set([...named, ...(await linkedFiles(repository, named))])];
}

/** A link such as `.env -> .env.local` is of no use without the untracked file that it leads to. */
async function linkedFiles(repository: Repository, paths: string[]): Promise<string[]> {
  const { root } = repository;
  const named = new Set(paths);
  const targets = paths
    .map((path) => join(root, path))
    .filter((path) => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() && existsSync(path))
    .map((link) => realpathSync(link))
    .filter((target) => target.startsWith(`${root}/`) && lstatSync(target).isFile())
    .map((target) => relative(root, target))
    .filter((target) => !named.has(target));
  return targets.length > 0
    ? untracked(repository, ['--', ...targets.map((path) => `:(literal)${path}`)])
    : [];
}

/** A pattern is a file, a folder or a glob. Ignored files count. */
export async function untrackedUnder(repository: Repository, patterns: string[]): Promise<string[]> {
  if (patterns.length === 0) return [];
  return untracked(repository, ['--', ...patterns.map((pattern) => `:(glob)${pattern}`)]);
}

async function untracked({ git }: Repository, args: string[]): Promise<string[]> {
  const paths = fields(await git.run(['ls-files', '-z', '--others', ...args]));
  // An entry that ends in a slash is another repository, such as one of our own worktrees.
  return paths.filter((path) => !path.endsWith('/'));
}
