import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { shellQuote } from '../../base/text.js';
import { findProgram } from '../../process/find-program.js';
import type { Environment } from '../adapter.js';

/** OpenCode passes these over too. */
const NOT_POSIX = ['fish', 'nu'];

/**
 * OpenCode waits for ever for a shell that a signal has ended. This writes a stand-in under `folder` that runs the
 * person's shell, outlives it, and exits with its code. Returns the stand-in's path.
 */
export function writeGuardedShell(folder: string, configured: string | undefined, env: Environment): string {
  const shell =
    [configured || env.SHELL, process.platform === 'darwin' ? 'zsh' : undefined, 'bash']
      .flatMap((name) => (name && !NOT_POSIX.includes(basename(name)) ? name : []))
      .map((name) => findProgram(name, env.PATH ?? ''))
      .find((path) => path !== undefined && !path.startsWith(folder)) ?? '/bin/sh';
  // The model is told the shell's name.
  const path = join(folder, basename(shell));
  mkdirSync(folder, { recursive: true });
  writeFileSync(path, `#!/bin/sh\ntrap : HUP INT TERM\n${shellQuote(shell)} "$@"\nexit $?\n`, {
    mode: 0o755,
  });
  return path;
}
