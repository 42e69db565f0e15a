import { bootId } from './boot.js';
import { startOf } from './table/proc.js';
import { startByPs } from './table/ps.js';

/** A token that differs once the pid is reused, or `undefined` for a dead or zombie process. */
export function identify(pid: number): string | undefined {
  if (!Number.isInteger(pid) || pid <= 0) return undefined;
  if (process.platform !== 'linux') return startByPs(pid);
  const started = startOf(pid);
  // Linux counts start times from the boot.
  return started && `${bootId()}/${started}`;
}
