import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Paths } from './paths.js';

const KEPT_JOURNALS = 100;
const KEPT_LOGS = 5;

export function pastFolder({ store }: Paths): string {
  return join(store, 'past');
}

/** Newest first: a run's id is the time of its start. */
export function pastRunIds(paths: Paths): string[] {
  const folder = pastFolder(paths);
  return existsSync(folder) ? readdirSync(folder).sort().reverse() : [];
}

/** Where an earlier run keeps things. It has no lock there, so it is never taken for alive. */
export function pastRunPaths(paths: Paths, id: string): Paths {
  const store = join(pastFolder(paths), id);
  return {
    ...paths,
    store,
    journal: join(store, 'journal.jsonl'),
    logs: join(store, 'logs'),
    cache: join(store, 'cache'),
  };
}

/** Moves the last run's journal and logs among the past ones, and drops the oldest. */
export function archiveRun(paths: Paths, id: string): void {
  if (!existsSync(paths.journal)) return;
  const past = pastRunPaths(paths, id);
  mkdirSync(past.store, { recursive: true });
  if (existsSync(paths.logs)) {
    rmSync(past.logs, { recursive: true, force: true });
    renameSync(paths.logs, past.logs);
  }
  renameSync(paths.journal, past.journal);
  const all = pastRunIds(paths)
    .filter((other) => other !== id)
    .map((other) => pastRunPaths(paths, other));
  for (const { logs } of all.slice(KEPT_LOGS - 1)) rmSync(logs, { recursive: true, force: true });
  for (const { store } of all.slice(KEPT_JOURNALS - 1)) rmSync(store, { recursive: true });
}
