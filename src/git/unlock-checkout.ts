import { chmodSync, lstatSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unlockFolder, unlockTree } from '../base/remove-tree.js';
import { fields } from './git.js';
import type { Repository } from './repository.js';

const OWNER_READ_WRITE = 0o600;

const lastListed = new WeakMap<Repository, { commit: string; folders: string[] }>();

/**
 * Opens the folders of `commit` that a job has left read-only, and the files in those. Git could not write there, and
 * does not count such a mode as a change, so the next job would find them as they are.
 */
export async function unlockCheckout(repository: Repository, root: string, commit: string): Promise<void> {
  const open = new Set<string>();
  const unlock = (folder: string): void => {
    const state = unlockFolder(join(root, folder));
    if (state === 'unlocked') unlockFiles(join(root, folder));
    if (state !== 'other') open.add(folder);
  };
  unlock('.');
  if (unlockFolder(join(root, '.git')) === 'unlocked') unlockTree(join(root, '.git'));
  // Parents come first. One that is now a link is not followed.
  for (const folder of await foldersOf(repository, commit)) if (open.has(dirname(folder))) unlock(folder);
}

/** Workers that start from one commit share one listing. */
async function foldersOf(repository: Repository, commit: string): Promise<string[]> {
  const last = lastListed.get(repository);
  if (last?.commit === commit) return last.folders;
  const list = ['ls-tree', '-r', '-d', '-z', '--full-tree', '--name-only', commit];
  const folders = fields(await repository.git.run(list));
  lastListed.set(repository, { commit, folders });
  return folders;
}

function unlockFiles(folder: string): void {
  for (const name of readdirSync(folder)) {
    const stats = lstatSync(join(folder, name));
    // A hard link's mode is shared with a file elsewhere.
    const isOwn = stats.isFile() && stats.nlink === 1 && stats.uid === process.getuid?.();
    if (isOwn) chmodSync(join(folder, name), stats.mode | OWNER_READ_WRITE);
  }
}
