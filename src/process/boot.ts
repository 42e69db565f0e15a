import { readFileSync } from 'node:fs';
import { execaSync } from 'execa';

let known: string | undefined;

/** Differs once the machine has been restarted. */
export function bootId(): string {
  known ??= readBootId();
  return known;
}

function readBootId(): string {
  try {
    return process.platform === 'linux'
      ? readFileSync('/proc/sys/kernel/random/boot_id', 'latin1').trim()
      : execaSync('/usr/sbin/sysctl', ['-n', 'kern.bootsessionuuid'], { timeout: 10_000 }).stdout;
  } catch {
    return 'unknown-boot';
  }
}
