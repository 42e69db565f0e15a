import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { MAX_WORKERS } from '../../core/run/commands.js';
import type { AgentContext } from '../context.js';
import { specFiles } from '../plan/specs.js';
import type { LogFile } from '../storage/log-file.js';
import { gatePath } from '../storage/paths.js';
import { copyInto } from './copies.js';
import type { Pool } from './pool.js';
import type { PreparedWorktree } from './provisioner.js';

export interface ReadOnlyCheckout extends PreparedWorktree {
  /** Where the specs are, if there are any. */
  specs: string | undefined;
  reset(): Promise<void>;
}

/** A worktree for an agent that only reads. It gets no set-up and no secrets, and the specs as the person has them now. */
export async function openReadOnlyCheckout(
  context: AgentContext,
  pool: Pool,
  commit: string,
  lease: { env: Record<string, string>; log: LogFile; signal: AbortSignal },
): Promise<ReadOnlyCheckout> {
  const { paths, repository, settings } = context;
  const path = gatePath(paths, 0);
  const worktree = await pool.checkOut(path, commit);
  const bringSpecs = async (): Promise<void> => copyInto(repository.root, path, await specFiles(context));
  await bringSpecs();
  return {
    worktree,
    sandbox: await pool.sandboxFor({ ...lease, label: 'scheduler', path, index: 2 * MAX_WORKERS }, worktree),
    specs: existsSync(join(path, settings.specs)) ? settings.specs : undefined,
    reset: () => pool.checkOut(path, commit).then(bringSpecs),
  };
}
