import { chmodSync, lstatSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unlockFolder, unlockTree } from '../base/remove-tree.js';
import { fields, type Git } from './git.js';

const OWNER_READ_WRITE = 0o600;

/**
 * Opens the folders of `commit` that a job has left read-only, and the files in those. Git could not write there, and
 * does not count such a mode as a change, so the next job would find them as they are.
 */
export async function unlockCheckout(git: Git, root: string, commit: string): Promise<void> {
  const open = new Set<string>();
  const unlock = (folder: string): void => {
    const state = unlockFolder(join(root, folder));
    if (state === 'unlocked') unlockFiles(join(root, folder));
    if (state !== 'other') open.add(folder);
  };
  unlock('.');
  if (unlockFolder(join(root, '.git')) === 'unlocked') unlockTree(join(root, '.git'));
  // Parents come first. One that is now a link is not followed.
  for (const folder of fields(await git.run(['ls-tree', '-r', '-d', '-z', '--name-only', commit])))
    if (open.has(dirname(folder))) unlock(folder);
}

function unlockFiles(folder: string): void {
  for (const name of readdirSync(folder)) {
    const stats = lstatSync(join(folder, name));
    // A hard link's mode is shared with a file elsewhere.
    const isOwn = stats.isFile() && stats.nlink === 1 && stats.uid === process.getuid?.();
    if (isOwn) chmodSync(join(folder, name), stats.mode | OWNER_READ_WRITE);
  }
}
