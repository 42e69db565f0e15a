import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { MAX_WORKERS } from '../core/control.js';
import { fields } from '../git/git.js';
import type { Bench } from './attempt-checks.js';
import type { Workshop } from './context.js';
import type { LogFile } from './log-file.js';
import { gatePath } from './paths.js';
import { copyInto } from './worktrees/copies.js';
import type { Pool } from './worktrees/pool.js';

export interface ReadingRoom extends Bench {
  /** Where the specs are, if there are any. */
  specs: string | undefined;
  reset(): Promise<void>;
}

/** A worktree for an agent that only reads. It gets no set-up and no secrets, and the specs as the person has them now. */
export async function openReadingRoom(
  workshop: Workshop,
  pool: Pool,
  commit: string,
  seat: { env: Record<string, string>; log: LogFile; signal: AbortSignal },
): Promise<ReadingRoom> {
  const { paths, repository, settings } = workshop;
  const path = gatePath(paths, 0);
  const worktree = await pool.checkOut(path, commit);
  const bringSpecs = async (): Promise<void> => copyInto(repository.root, path, await specFiles(workshop));
  await bringSpecs();
  return {
    worktree,
    site: await pool.siteOf({ ...seat, label: 'scheduler', path, index: 2 * MAX_WORKERS }, worktree),
    specs: existsSync(join(path, settings.specs)) ? settings.specs : undefined,
    reset: () => pool.checkOut(path, commit).then(bringSpecs),
  };
}

/** Specs that are the whole repository, or lie outside it, are only named to agents. */
export function hasSpecsFolder({ specs }: Workshop['settings']): boolean {
  return specs !== '.' && !specs.startsWith('..');
}

/** The files under `specs` in the person's checkout, committed or not, from the repository's top. */
export async function specFiles({
  repository,
  settings,
}: Pick<Workshop, 'repository' | 'settings'>): Promise<string[]> {
  const { specs } = settings;
  if (!hasSpecsFolder(settings) || !existsSync(join(repository.root, specs))) return [];
  const listed = await repository.git.run([
    '--literal-pathspecs',
    'ls-files',
    '-z',
    '--cached',
    '--others',
    '--',
    specs,
  ]);
  // Editors keep swap and backup files beside the one that is open.
  const isScratch = (path: string): boolean =>
    /(^|\/)([.#][^/]*|4913)$|~$|\.(tmp|bak|sw.)$|___jb_\w+$|\/$/.test(path);
  return [...new Set(fields(listed))].filter(
    (path) => !isScratch(path) && existsSync(join(repository.root, path)),
  );
}
