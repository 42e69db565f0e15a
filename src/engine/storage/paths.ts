import { createHash } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { stateFolder } from './state-folder.js';

/** Where a repository's fleet keeps things. */
export interface Paths {
  /** Inside the git folder: the journal, what is cached of it, the lock and the logs. */
  store: string;
  journal: string;
  cache: string;
  logs: string;
  /** Outside the repository: all that can be made again. */
  home: string;
  workers: string;
  gates: string;
  /** Where the user resolves conflicts, and works on items that they took. */
  conflicts: string;
  /** What a set-up made, kept to be copied to the other worktrees. */
  installs: string;
  jobs: string;
  scratch: string;
}

export function pathsFor(commonDir: string, env: NodeJS.ProcessEnv, worktrees?: string): Paths {
  const store = join(commonDir, 'supervise');
  const project = basename(basename(commonDir) === '.git' ? dirname(commonDir) : commonDir);
  const digest = createHash('sha256').update(canonical(commonDir)).digest('hex').slice(0, 10);
  // The folder ends up on PATHs, where a colon would split it.
  const name = `${project.replace(/[^\p{L}\p{N}._-]+/gu, '-')}-${digest}`;
  const home = canonical(join(stateFolder(env), name));
  return {
    store,
    journal: join(store, 'journal.jsonl'),
    cache: join(store, 'cache'),
    logs: join(store, 'logs'),
    home,
    workers: worktrees ? canonical(worktrees) : join(home, 'workers'),
    gates: join(home, 'gates'),
    conflicts: join(home, 'conflicts'),
    installs: join(home, 'installs'),
    jobs: join(home, 'jobs'),
    scratch: join(home, 'scratch'),
  };
}

export function attemptLog({ logs }: Paths, attempt: number): string {
  return join(logs, `attempt-${attempt}.log`);
}

export function consultLog({ logs }: Paths, consult: number): string {
  return join(logs, `scheduler-${consult}.log`);
}

export function trialLog({ logs }: Paths, trial: number): string {
  return join(logs, `trial-${trial}.log`);
}

export function gateLog({ logs }: Paths, gate: number): string {
  return join(logs, `gate-${gate}.log`);
}

/** With links resolved, as git records it, even where its last parts do not exist yet. */
export function canonical(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(canonical(dirname(path)), basename(path));
}

/** The path from `root`, or undefined for one that lies outside it. */
export function within(root: string, path: string): string | undefined {
  const inner = relative(root, path);
  return inner === '..' || inner.startsWith('../') ? undefined : inner;
}
