import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { MAX_WORKERS } from '../../core/run/commands.js';
import type { Workshop } from '../context.js';
import { specFiles } from '../plan/specs.js';
import type { LogFile } from '../storage/log-file.js';
import { gatePath } from '../storage/paths.js';
import { copyInto } from './copies.js';
import type { Pool } from './pool.js';
import type { Bench } from './provisioner.js';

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
