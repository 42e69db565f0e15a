// After a power cut, a file that was not synced may be empty or end in zeros, although its name is there.
import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { open, rename, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import pLimit from 'p-limit';

/** Enough to tell lost data from a file that merely ends in a zero. */
const TAIL_BYTES = 4;
const SYNCS_AT_ONCE = 8;
const READ_ITSELF = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

/** A link, a file that has gone, and a file system that cannot sync are all passed over. */
export async function syncToDisk(path: string): Promise<void> {
  const handle = await open(path, READ_ITSELF).catch(() => undefined);
  try {
    await handle?.sync();
  } catch (error) {
    if (!isSyncUnsupported(error)) throw error;
  } finally {
    await handle?.close();
  }
}

export async function syncAllToDisk(paths: string[]): Promise<void> {
  await pLimit(SYNCS_AT_ONCE).map(paths, syncToDisk);
}

export function isSyncUnsupported(error: unknown): boolean {
  return ['EINVAL', 'ENOTSUP', 'ENOSYS'].includes((error as NodeJS.ErrnoException).code ?? '');
}

/** Whenever the power is cut, the file holds either its old text or all of the new. Git ignores a draft that ends in `.lock`. */
export async function writeDurably(path: string, text: string, draftEnding = '.draft'): Promise<void> {
  const draft = path + draftEnding;
  await writeFile(draft, text);
  await syncToDisk(draft);
  await rename(draft, path);
  await syncToDisk(dirname(path));
}

/** Whether a plain file is empty or ends in zeros. */
export function looksCutShort(path: string): boolean {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, READ_ITSELF);
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) return false;
    const tail = Buffer.alloc(TAIL_BYTES);
    readSync(descriptor, tail, 0, TAIL_BYTES, Math.max(0, stats.size - TAIL_BYTES));
    return tail.every((byte) => byte === 0);
  } catch {
    return false;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
