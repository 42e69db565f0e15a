import type { Finding } from '../../../core/attempts/findings.js';
import { regenerator } from '../../lock-files.js';
import type { Change } from '../diff.js';

const LARGE_BYTES = 2 ** 20;
const HUGE_BYTES = 10 * 2 ** 20;

/** A file that was already as large, under this name or another, is not the item's doing. */
export function hugeFiles(changes: Change[]): Finding[] {
  const oldBlobs = new Set(changes.map(({ before }) => before?.blob));
  return changes.flatMap(({ path, before, after }): Finding[] => {
    if (!after || oldBlobs.has(after.blob)) return [];
    const growthBytes = after.sizeBytes - (before?.sizeBytes ?? 0);
    if (growthBytes <= LARGE_BYTES) return [];
    const isLockFile = regenerator(path, {}) !== undefined;
    const message = `this file ${before ? 'grew by' : 'holds'} ${(growthBytes / 2 ** 20).toFixed(1)} MB`;
    return [{ rule: 'huge-file', path, message, isCertain: growthBytes > HUGE_BYTES && !isLockFile }];
  });
}
