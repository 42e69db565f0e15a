import { statfsSync } from 'node:fs';
import { requireDiskSpace } from '../../../engine/storage/disk.js';
import type { Paths } from '../../../engine/storage/paths.js';
import type { Checkup } from './checkup.js';

const GIGABYTE = 2 ** 30;
/** Every worker has a checkout with dependencies and build output of its own. */
const AMPLE_BYTES = 2 * GIGABYTE;

export function checkDisk(checkup: Checkup, paths: Paths): void {
  requireDiskSpace(paths);
  const freeBytes = Math.min(
    ...[paths.store, paths.gates, paths.workers].map((folder) => {
      const { bavail, bsize } = statfsSync(folder);
      return bavail * bsize;
    }),
  );
  const free = `${(freeBytes / GIGABYTE).toFixed(1)} GB free`;
  if (freeBytes >= AMPLE_BYTES) checkup.pass('disk', free);
  else
    checkup.note('disk', `only ${free}`, 'Each worker has its own checkout. Free some space, or use fewer.');
}
