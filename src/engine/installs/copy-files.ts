import {
  chmodSync,
  constants,
  copyFileSync,
  linkSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { pacer } from '../worktrees/pace.js';

/** A smaller file is copied synchronously, which takes a third of the CPU time. */
const LARGE_BYTES = 1024 * 1024;
const OWNER_ALL = 0o700;
const CLONE = constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL;

export const fileSchema = z.object({
  path: z.string(),
  /**
   * `linked`: a hard link into a package store, which its copies are too. `bound`: text that names its worktree, which
   * each copy has replaced by its own.
   */
  kind: z.enum(['folder', 'symlink', 'file', 'linked', 'bound']),
  mode: z.number(),
  size: z.number(),
  mtimeMs: z.number(),
});
export type InstalledFile = z.infer<typeof fileSchema>;

/** One worktree's path, and the one to put in its place. */
export type Move = [from: string, to: string];

/** Copies with modes and times, by reflink where the file system has those. Folders come before what they hold. */
export async function copyFiles(
  files: InstalledFile[],
  from: string,
  to: string,
  move?: Move,
): Promise<void> {
  const pace = pacer();
  const folders = files.filter(({ kind }) => kind === 'folder');
  for (const folder of new Set([
    ...files.map(({ path }) => dirname(path)),
    ...folders.map(({ path }) => path),
  ])) {
    await pace();
    mkdirSync(join(to, folder), { recursive: true });
  }

  for (const file of files.filter(({ kind }) => kind !== 'folder')) {
    await pace();
    await copyOne(file, join(from, file.path), join(to, file.path), move);
  }

  for (const { path, mode, mtimeMs } of folders.toReversed()) {
    await pace();
    if (move || (mode & OWNER_ALL) === OWNER_ALL) chmodSync(join(to, path), mode);
    utimesSync(join(to, path), mtimeMs / 1000, mtimeMs / 1000);
  }
}

async function copyOne(
  { kind, mode, size, mtimeMs }: InstalledFile,
  source: string,
  copy: string,
  move?: Move,
): Promise<void> {
  if (kind === 'symlink') return symlinkSync(moved(readlinkSync(source), move), copy);
  if (kind === 'linked' && tryLink(source, copy)) return;
  if (kind === 'bound' && move) {
    // As bytes, whatever the encoding.
    const inBytes: Move = [Buffer.from(move[0]).toString('latin1'), Buffer.from(move[1]).toString('latin1')];
    writeFileSync(copy, moved(readFileSync(source, 'latin1'), inBytes), {
      encoding: 'latin1',
      mode,
      flag: 'wx',
    });
  } else if (size < LARGE_BYTES) copyFileSync(source, copy, CLONE);
  else await copyFile(source, copy, CLONE);
  utimesSync(copy, mtimeMs / 1000, mtimeMs / 1000);
}

function moved(text: string, move: Move | undefined): string {
  return move ? text.replaceAll(move[0], () => move[1]) : text;
}

/** The `worktrees` setting may name another file system. */
function tryLink(source: string, copy: string): boolean {
  try {
    linkSync(source, copy);
    return true;
  } catch {
    return false;
  }
}
