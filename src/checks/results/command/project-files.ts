import { readFileSync, statSync } from 'node:fs';

const MAX_BYTES = 1024 * 1024;

/** Undefined unless it is a regular file of at most `maxBytes`: reading a pipe would never end. */
export function readSmallFile(path: string, maxBytes = MAX_BYTES): string | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= maxBytes ? readFileSync(path, 'utf8') : undefined;
  } catch {
    return undefined;
  }
}

export function isFile(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() === true;
  } catch {
    return false;
  }
}
