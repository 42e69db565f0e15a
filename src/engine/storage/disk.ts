import { existsSync, statfsSync } from 'node:fs';
import { messageOf, UserError } from '../../base/user-error.js';
import type { Paths } from './paths.js';

const MIN_FREE_BYTES = 8 * 1024 * 1024;
const REMEDY = 'Free some space, then run the same command: the run carries on, and nothing is lost.';

/** On a full disk every attempt and gate fails, and none of that is the work's fault. */
export function requireDiskSpace({ store, home, workers }: Paths): void {
  for (const folder of [store, home, workers].filter((path) => existsSync(path))) {
    const { bavail, bsize, blocks } = statfsSync(folder);
    if (blocks > 0 && bavail * bsize < MIN_FREE_BYTES) {
      throw new UserError(`the disk that holds ${folder} is full`, REMEDY);
    }
  }
}

export function isDiskFull(error: unknown): boolean {
  return /ENOSPC|EDQUOT|No space left on device|Disk quota exceeded/.test(messageOf(error));
}

export function explainDiskFull(error: unknown): unknown {
  return isDiskFull(error) ? new UserError(`the disk is full: ${messageOf(error)}`, REMEDY) : error;
}
