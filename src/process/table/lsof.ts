import { existsSync } from 'node:fs';
import { execa } from 'execa';

const LSOF = ['/usr/sbin/lsof', '/usr/bin/lsof'];
const TIMEOUT_MS = 10_000;

/** By pid, the file that each of these has open on descriptor 7, where a job keeps its mark. */
export async function readMarkFiles(pids: number[]): Promise<Map<number, string>> {
  const lsof = pids.length > 0 && LSOF.find((path) => existsSync(path));
  if (!lsof) return new Map();
  // It exits with 1 where a process has no such descriptor.
  const { stdout = '' } = await execa(lsof, ['-wnP', '-a', '-p', pids.join(','), '-d', '7', '-Fpn'], {
    reject: false,
    stdin: 'ignore',
    timeout: TIMEOUT_MS,
  });
  const files = stdout.matchAll(/^p(\d+)\n(?:f.*\n)?n(.*)$/gm);
  return new Map([...files].map(([, pid, file = '']) => [Number(pid), file]));
}
