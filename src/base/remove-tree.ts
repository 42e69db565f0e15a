import { chmodSync, lstatSync, readdirSync, rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';

const OWNER_ALL = 0o700;
const WHOLE = { recursive: true, force: true };

/** Like `rm -rf`, but also removes read-only folders, such as those of Go's module cache. */
export async function removeTree(path: string): Promise<void> {
  await rm(path, WHOLE).catch(() => removeTreeSync(path));
}

export function removeTreeSync(path: string): void {
  try {
    rmSync(path, WHOLE);
  } catch {
    unlockTree(path);
    rmSync(path, { ...WHOLE, maxRetries: 2 });
  }
}

/** Lets the owner read and change every folder under `path`. Returns whether any was locked. Links are not followed. */
export function unlockTree(path: string): boolean {
  const state = unlockFolder(path);
  if (state === 'other') return false;
  const folders = readdirSync(path, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return folders.filter(({ name }) => unlockTree(join(path, name))).length > 0 || state === 'unlocked';
}

/** `other`: it is missing, is no folder, or is locked and someone else's. */
export function unlockFolder(path: string): 'open' | 'unlocked' | 'other' {
  try {
    const stats = lstatSync(path);
    if (!stats.isDirectory()) return 'other';
    if ((stats.mode & OWNER_ALL) === OWNER_ALL) return 'open';
    chmodSync(path, stats.mode | OWNER_ALL);
    return 'unlocked';
  } catch {
    return 'other';
  }
}
