import type { Finding } from '../../../core/attempts/findings.js';
import { regenerator } from '../../lock-files.js';
import type { FileChange } from '../diff.js';

const LARGE_BYTES = 2 ** 20;
const HUGE_BYTES = 10 * 2 ** 20;

/** Only growth counts, so a large file that was renamed or slightly edited is not a finding. */
export function hugeFiles(changes: FileChange[]): Finding[] {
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
