import {
  chmodSync,
  constants,
  existsSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  type Stats,
  statSync,
  symlinkSync,
  utimesSync,
} from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { removeTreeSync } from '../../base/remove-tree.js';
import { within } from '../storage/paths.js';
import { pacer } from './pace.js';
import { statsOf } from './untracked.js';

/** Copies what is missing or differs, with its mode and its times. A link stays a link. */
export async function copyInto(from: string, to: string, paths: Iterable<string>): Promise<void> {
  const pace = pacer();
  for (const path of paths) {
    await pace();
    const [source, destination] = [join(from, path), join(to, path)];
    const original = statsOf(source);
    if (!original || !(original.isFile() || original.isSymbolicLink())) continue;
    if (isTrueCopy(from, to, path)) continue;
    if (!makeFolder(from, to, dirname(path))) continue;
    removeTreeSync(destination);
    if (original.isSymbolicLink()) symlinkSync(targetInCopy(from, path), destination);
    else {
      await copyFile(source, destination, constants.COPYFILE_FICLONE);
      utimesSync(destination, original.atime, original.mtime);
    }
  }
}

export function isTrueCopy(from: string, to: string, path: string): boolean {
  const [original, copy] = [statsOf(join(from, path)), statsOf(join(to, path))];
  if (!original || !copy || original.mode !== copy.mode) return false;
  return original.isSymbolicLink()
    ? readlinkSync(join(to, path)) === targetInCopy(from, path)
    : isSameFile(original, copy);
}

/** A copy keeps its original's time, so only a write gives it a later one. */
export function isEditedCopy(from: string, to: string, path: string, sinceMs: number): boolean {
  const [original, copy] = [statsOf(join(from, path)), statsOf(join(to, path))];
  if (!original?.isFile() || !copy?.isFile() || copy.mtimeMs < sinceMs) return false;
  return original.size !== copy.size || !readFileSync(join(from, path)).equals(readFileSync(join(to, path)));
}

function isSameFile(original: Stats, copy: Stats): boolean {
  return copy.size === original.size && Math.abs(copy.mtimeMs - original.mtimeMs) < 2;
}

/** A link within the project leads to the copy's own file, and any other to where the original's does. */
function targetInCopy(from: string, path: string): string {
  const folder = dirname(join(from, path));
  const target = readlinkSync(join(from, path));
  const absolute = resolve(folder, target);
  if (within(from, absolute) === undefined) return absolute;
  return isAbsolute(target) ? relative(folder, absolute) || '.' : target;
}

/** False where the commit has a file or a link in the folder's place. */
function makeFolder(from: string, to: string, folder: string): boolean {
  if (folder === '.') {
    mkdirSync(to, { recursive: true });
    return true;
  }
  if (!makeFolder(from, to, dirname(folder))) return false;
  const stats = statsOf(join(to, folder));
  if (stats) return stats.isDirectory();
  mkdirSync(join(to, folder));
  if (existsSync(join(from, folder))) chmodSync(join(to, folder), statSync(join(from, folder)).mode | 0o700);
  return true;
}
