export type Check = 'build' | 'lint' | 'test';

/** What a command does, as far as the choice of gates goes. */
export type Effect =
  | Check
  /** Prints something, or sets the shell up. */
  | 'nothing'
  /** Makes or moves files for the command after it. */
  | 'prepare'
  /** Fails on what an earlier command left, as `git diff --exit-code` does. */
  | 'assert'
  /** Rewrites tracked files, as a formatter does. */
  | 'rewrite'
  | 'install'
  /** Installs into whichever Python environment is active. */
  | 'pip'
  | 'upgrade'
  | 'container'
  /** Needs or chooses a compiler other than the usual one. */
  | 'toolchain'
  | 'machine'
  | 'publish'
  | 'unknown';

/** The effects that keep a command out, however deep in its scripts they lie, the gravest first. */
export const FORBIDDEN = new Map<Effect, string>([
  ['publish', 'it uploads, publishes or deploys'],
  ['machine', 'it installs or writes outside the project'],
  ['container', 'it needs containers'],
  ['toolchain', 'it needs another toolchain'],
]);

/** A command that does several counts as the first of these. */
export const CHECKS: Check[] = ['test', 'lint', 'build'];
