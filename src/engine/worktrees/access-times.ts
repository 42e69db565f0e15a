// Linux and macOS update a file's access time on the first read after it was written, even on a `relatime` mount. So
// access times that are set far back show afterwards what any program read, with no tracing and no privileges.

import { lutimesSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { prefixesOf } from '../../base/path-globs.js';
import { pacer } from './pace.js';
import { statsOf } from './untracked.js';

const LONG_AGO_SECONDS = 86_400;

export interface Reads {
  files: string[];
  /** The folders that were listed. The top is `.`. */
  folders: string[];
}

/**
 * Starts to watch these files under `root`, and their folders. Returns a function that tells which have been read
 * since, or undefined on a file system that does not record reads (`noatime`).
 */
export async function watchReads(root: string, files: string[]): Promise<() => Promise<Reads | undefined>> {
  const recorded = probe(root);
  if (!recorded.files) return async () => undefined;
  const folders = ['.', ...new Set(files.flatMap((path) => prefixesOf(path).slice(0, -1)))];
  const pace = pacer();
  for (const path of [...files, ...folders]) {
    await pace();
    setBack(join(root, path));
  }
  const read = async (paths: string[]): Promise<string[]> => {
    const found: string[] = [];
    for (const path of paths) {
      await pace();
      if (wasRead(join(root, path))) found.push(path);
    }
    return found;
  };
  return async () => ({
    files: await read(files),
    folders: recorded.folders ? await read(folders) : folders,
  });
}

/** Only a trial tells: a mount's options do not say what a network or overlay file system does. */
function probe(root: string): { files: boolean; folders: boolean } {
  const folder = join(root, '.git', 'access-probe');
  const file = join(folder, 'file');
  mkdirSync(folder, { recursive: true });
  writeFileSync(file, 'probe');
  setBack(file);
  setBack(folder);
  readFileSync(file);
  readdirSync(folder);
  const recorded = { files: wasRead(file), folders: wasRead(folder) };
  rmSync(folder, { recursive: true });
  return recorded;
}

function setBack(path: string): void {
  const stats = statsOf(path);
  if (stats) lutimesSync(path, LONG_AGO_SECONDS, stats.mtimeMs / 1000);
}

/** A file that is gone counts as read. */
function wasRead(path: string): boolean {
  return statsOf(path)?.atimeMs !== LONG_AGO_SECONDS * 1000;
}
