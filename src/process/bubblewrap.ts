import { existsSync, realpathSync } from 'node:fs';
import { execa } from 'execa';
import { oneLine } from '../base/text.js';
import { findProgram } from './find-program.js';
import { SH } from './scripts.js';
import type { LauncherOptions, Mount } from './types.js';

const PROBE_TIMEOUT_MS = 10_000;
const NAMESPACE = ['--dev-bind', '/', '/', '--proc', '/proc', '--unshare-pid', '--die-with-parent'];

export type Isolation = { level: 'namespace'; bwrap: string } | { level: 'session'; why: string };

/** Some distributions and containers install bubblewrap and forbid it, so only a trial tells. */
export async function probeIsolation(setting: LauncherOptions['isolation']): Promise<Isolation> {
  if (setting === 'off') return { level: 'session', why: 'isolation is off' };
  if (process.platform !== 'linux') return { level: 'session', why: 'bubblewrap needs Linux' };
  const bwrap = findProgram('bwrap', process.env.PATH ?? '');
  if (!bwrap) return { level: 'session', why: 'bubblewrap is not installed' };
  const probe = await execa(bwrap, [...NAMESPACE, SH, '-c', ':'], {
    reject: false,
    stdin: 'ignore',
    timeout: PROBE_TIMEOUT_MS,
  });
  if (!probe.failed) return { level: 'namespace', bwrap };
  return {
    level: 'session',
    why: `bubblewrap does not work here: ${oneLine(probe.stderr || (probe.shortMessage ?? ''))}`,
  };
}

/** What goes before a command to run it in the sandbox. */
export function isolationPrefix(isolation: Isolation, mounts: Mount[], cwd: string): string[] {
  if (isolation.level === 'session') return [];
  const binds = mounts
    .filter(({ path }) => existsSync(path))
    .flatMap(({ path, writable, source }) => {
      // Bubblewrap cannot mount on a path that leads through an absolute symbolic link.
      const real = realpathSync(path);
      return [writable ? '--bind-try' : '--ro-bind-try', source ?? real, real];
    });
  return [isolation.bwrap, ...NAMESPACE, ...binds, '--chdir', cwd, '--'];
}
