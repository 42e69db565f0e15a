import {
  closeSync,
  fstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { sameBytes } from '../../git/blobs.js';
import { canonical } from './paths.js';

const EDIT_TRIES = 5;

export function readIfPresent(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw error;
  }
}

/**
 * Edits a file that the user may be saving at this moment. The new version is written beside it, and takes its
 * place only if the file still reads as it did. Returns false if the file never held still.
 */
export function editInPlace(
  link: string,
  edit: (bytes: Uint8Array | undefined) => Uint8Array | undefined,
  read: (path: string) => Uint8Array | undefined = readIfPresent,
): boolean {
  const path = canonical(link);
  const draft = join(dirname(path), `.${basename(path)}.supervise`);
  for (let tries = 0; tries < EDIT_TRIES; tries++) {
    const before = read(path);
    const after = edit(before);
    if (after === undefined || sameBytes(before, after)) return true;
    try {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(draft, after, { flush: true, mode: statSync(path, { throwIfNoEntry: false })?.mode });
      if (!sameBytes(before, read(path))) continue;
      renameSync(draft, path);
      return true;
    } finally {
      rmSync(draft, { force: true });
    }
  }
  return false;
}

/** The rest of a file that may be growing, or may not be there. */
export function readFrom(path: string, offset: number, maxBytes = Number.POSITIVE_INFINITY): Buffer {
  let descriptor: number;
  try {
    descriptor = openSync(path, 'r');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return Buffer.alloc(0);
    throw error;
  }
  try {
    const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(fstatSync(descriptor).size - offset, maxBytes)));
    return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, offset));
  } finally {
    closeSync(descriptor);
  }
}
