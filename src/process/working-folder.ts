import { readlink } from 'node:fs/promises';
import { execa } from 'execa';

/** Undefined for a process that has ended, or is another user's. */
export async function workingFolderOf(pid: number): Promise<string | undefined> {
  if (process.platform === 'linux') return readlink(`/proc/${pid}/cwd`).catch(() => undefined);
  const args = ['-a', '-p', String(pid), '-d', 'cwd', '-Fn'];
  const { stdout } = await execa('/usr/sbin/lsof', args, { reject: false, timeout: 10_000 });
  return /^n(.+)$/m.exec(stdout ?? '')?.[1];
}
