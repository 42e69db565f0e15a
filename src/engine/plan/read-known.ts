import { closeSync, existsSync, openSync, readSync, statSync } from 'node:fs';
import { requireSize } from '../../plan/limits.js';
import { readIfPresent } from '../storage/files.js';

const chunk = Buffer.allocUnsafe(64 * 1024);

/**
 * Reads a file, and returns one of the `known` arrays if it holds the very same bytes. A new array for each reading of
 * a long plan would bring on a full garbage collection every few landings.
 */
export function readKnown(path: string, known: Uint8Array[]): Uint8Array | undefined {
  try {
    return findSame(path, known) ?? readPlanFile(path);
  } catch {
    // The plain reading tells a missing file from a fault.
    return readPlanFile(path);
  }
}

/** Refuses a plan that is too large without reading it. */
export function readPlanFile(path: string, name = path): Buffer | undefined {
  if (existsSync(path)) requireSize(statSync(path).size, name);
  return readIfPresent(path);
}

function findSame(path: string, known: Uint8Array[]): Uint8Array | undefined {
  const descriptor = openSync(path, 'r');
  try {
    let same = [...new Set(known)];
    for (let offset = 0; same.length > 0; ) {
      const piece = chunk.subarray(0, readSync(descriptor, chunk, 0, chunk.length, offset));
      if (piece.length === 0) return same.find(({ length }) => length === offset);
      same = same.filter((bytes) => piece.equals(bytes.subarray(offset, offset + piece.length)));
      offset += piece.length;
    }
    return undefined;
  } finally {
    closeSync(descriptor);
  }
}
